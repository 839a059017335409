// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: Call parameter type does not match function signature!
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A loop variable of fewer than 32 bits gives an invalid runtime call
// scopefuzz-upstream-note: the fix may be a diagnostic, as Flang widens such loops
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The loop's bounds have 8 bits. They are passed as they are to a function of the runtime that
// takes 32 or 64.

// CHECK: ModuleID
module {
  llvm.func @each_its_own() {
    %0 = llvm.mlir.constant(0 : i8) : i8
    %1 = llvm.mlir.constant(1 : i8) : i8
    omp.wsloop {
      omp.loop_nest (%arg0) : i8 = (%0) to (%0) step (%1) {
        omp.yield
      }
    }
    llvm.return
  }
}
