// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The body of the loop has no effect, so the pass erases the omp.loop_nest. It keeps the omp.simd,
// which must hold one.

// CHECK: @main
module {
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    omp.simd {
      omp.loop_nest (%arg1) : i64 = (%0) to (%0) step (%1) {
        %2 = llvm.load %arg0 : !llvm.ptr -> i32
        omp.yield
      }
    }
    llvm.return
  }
}
