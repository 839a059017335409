// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The store writes to an argument, so it must stay. The pass erases it once a result of
// memref.extract_strided_metadata is used in the same function.

// CHECK: @main
// CHECK: memref.store
module {
  func.func @main(%arg0: i32, %arg1: memref<4x4xi32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    scf.for %arg2 = %c0 to %c1 step %c1 {
      memref.store %arg0, %arg1[%arg2, %c0] : memref<4x4xi32>
    }
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg1 : memref<4x4xi32> -> memref<i32>, index, index, index, index, index
    call @use(%strides#0) : (index) -> ()
    return
  }
  func.func private @use(index)
}
