// RUN: mlir-opt '--pass-pipeline=builtin.module(fold-memref-alias-ops)' %s | FileCheck %s

// The second subview drops a dimension and has dynamic operands. The subview that replaces the two
// keeps its result type, which does not fit the offsets and strides that it gets.

// CHECK: @main
module {
  func.func @main(%arg0: memref<?x2xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %subview = memref.subview %arg0[0, 0] [4, 2] [1, 1] : memref<?x2xi32> to memref<4x2xi32, strided<[2, 1]>>
    %subview_0 = memref.subview %subview[3, %c0] [1, %c0] [%c1, 1] : memref<4x2xi32, strided<[2, 1]>> to memref<?xi32, strided<[1], offset: ?>>
    %cst = arith.constant dense<0> : vector<1xi32>
    vector.transfer_write %cst, %subview_0[%c0] : vector<1xi32>, memref<?xi32, strided<[1], offset: ?>>
    return
  }
}
