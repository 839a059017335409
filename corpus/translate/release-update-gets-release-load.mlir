// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: Load cannot have Release ordering
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-on-main: fixed
// scopefuzz-title: An atomic update with release order gets a load with that order
// scopefuzz-upstream: 199490
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The output is invalid: Load cannot have Release ordering.

// CHECK: ModuleID
module {
  llvm.func @main(%arg0: !llvm.ptr) {
    omp.atomic.update memory_order(release) %arg0 : !llvm.ptr {
    ^bb0(%arg1: i8):
      omp.yield(%arg1 : i8)
    }
    llvm.return
  }
}
