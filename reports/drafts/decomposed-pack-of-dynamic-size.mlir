// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The outer sizes of the tiled dimensions are 1, so the pattern applies. It crashes on the dynamic
// size of the dimension that is not tiled.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<2x2x?xf32>, %arg1: index, %arg2: tensor<1x1x?x2x2xf32>) -> tensor<1x1x1x2x2xf32> {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0.000000e+00> : tensor<1x1x1x2x2xf32>
    %pack = linalg.pack %arg0 inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %arg2 : tensor<2x2x?xf32> -> tensor<1x1x?x2x2xf32>
    %inserted_slice = tensor.insert_slice %pack into %cst[%c0, %arg1, %c0, 0, 0] [1, 1, %arg1, 2, 2] [1, 1, 1, 1, 1] : tensor<1x1x?x2x2xf32> into tensor<1x1x1x2x2xf32>
    return %inserted_slice : tensor<1x1x1x2x2xf32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !transform.any_op
    transform.yield 
  }
}
