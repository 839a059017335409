// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-linalg-transform-patterns{test-bubble-up-extract-slice-op-pattern}))' %s | FileCheck %s

// The last size of the slice is a constant 0. The pattern takes that for a dimension that is not
// tiled, and slices all 4 elements, so the result has another size and type.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: tensor<?x4x1x4xi32>, %arg2: tensor<2x4x1x4xi32>) -> tensor<?x4x?x?xi32> {
    %0 = linalg.div ins(%arg1, %arg2 : tensor<?x4x1x4xi32>, tensor<2x4x1x4xi32>) outs(%arg2 : tensor<2x4x1x4xi32>) -> tensor<2x4x1x4xi32>
    %c0 = arith.constant 0 : index
    %extracted_slice = tensor.extract_slice %0[0, 0, 0, 0] [%arg0, 4, %arg0, %c0] [1, 1, 1, 1] : tensor<2x4x1x4xi32> to tensor<?x4x?x?xi32>
    %1 = linalg.div ins(%arg1, %arg2 : tensor<?x4x1x4xi32>, tensor<2x4x1x4xi32>) outs(%extracted_slice : tensor<?x4x?x?xi32>) -> tensor<?x4x?x?xi32>
    return %1 : tensor<?x4x?x?xi32>
  }
}
