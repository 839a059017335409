// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(optimize-allocation-liveness))' %s | FileCheck %s

// memref.realloc frees its operand, so the pass takes it for the deallocation of %alloc. It moves
// the realloc to after the load, which uses its result.

// CHECK: @main
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<5xi64>
    %0 = memref.realloc %alloc : memref<5xi64> to memref<2xi64>
    %c0 = arith.constant 0 : index
    %1 = memref.load %0[%c0] : memref<2xi64>
    return
  }
}
