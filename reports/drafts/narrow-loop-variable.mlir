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
