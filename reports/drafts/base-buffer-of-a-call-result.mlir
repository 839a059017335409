// RUN: mlir-opt '--pass-pipeline=builtin.module(buffer-deallocation-simplification)' %s | FileCheck %s

// The dealloc frees two buffers, one of which is the base buffer of a call's result. The pass
// crashes when it asks whether the two are the same allocation.

// CHECK: @main
module {
  func.func @main(%arg0: memref<i64>) {
    %false = arith.constant false
    %c0_i64 = arith.constant 0 : i64
    %c0_i64_0 = arith.constant 0 : i64
    %0 = call @make(%c0_i64_0) : (i64) -> memref<3xi64>
    %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %0 : memref<3xi64> -> memref<i64>, index, index, index
    bufferization.dealloc (%arg0, %base_buffer : memref<i64>, memref<i64>) if (%false, %false)
    return
  }
  func.func private @make(i64) -> memref<3xi64>
}
