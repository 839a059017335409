// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The capture stands in a block that nothing reaches. The pass erases the atomic ops inside it, and
// keeps the omp.atomic.capture, which must hold two.

// CHECK: @f0
module {
  llvm.func @f0(%arg0: !llvm.ptr, %arg1: !llvm.ptr) {
    omp.parallel {
      omp.terminator
    ^bb1:
      omp.atomic.capture {
        omp.atomic.read %arg0 = %arg1 : !llvm.ptr, !llvm.ptr, i64
        omp.atomic.update %arg1 : !llvm.ptr {
        ^bb0(%arg2: i64):
          %0 = llvm.mlir.constant(0 : i64) : i64
          omp.yield(%0 : i64)
        }
      }
      llvm.br ^bb1
    }
    llvm.return
  }
}
