// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// This must give valid IR. The failure: Call parameter type does not match function signature!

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
