// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The collapse and the expansion before it are composed into one expand_shape. Its result has a
// dynamic size, for which it gets no operand.

// CHECK: @main
module {
  func.func @main(%arg0: memref<?xi64>) {
    %c0 = arith.constant 0 : index
    %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [1, %c0] : memref<?xi64> into memref<1x?xi64>
    %expand_shape_0 = memref.expand_shape %expand_shape [[0], [1, 2]] output_shape [1, 4, %c0] : memref<1x?xi64> into memref<1x4x?xi64>
    %collapse_shape = memref.collapse_shape %expand_shape_0 [[0, 1], [2]] : memref<1x4x?xi64> into memref<4x?xi64>
    %cst = arith.constant dense<0> : vector<2xi64>
    vector.transfer_write %cst, %collapse_shape[%c0, %c0] {in_bounds = [true]} : vector<2xi64>, memref<4x?xi64>
    return
  }
}
