// RUN: mlir-opt '--pass-pipeline=builtin.module(buffer-deallocation-simplification)' %s | FileCheck %s

// The compiler crashes in mlir::BufferOriginAnalysis::isSameAllocation, called from
// mlir::PatternApplicator::matchAndRewrite.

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
