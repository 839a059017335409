// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The first dimension is not tiled, and is dynamic in the source and static in the destination. The
// insert_slice gets the static size for a tile whose type has the dynamic one.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<?x?xi32>, %arg1: tensor<2x3xi32>, %arg2: tensor<2x1x2xi32>) -> tensor<2x3xi32> {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<0> : tensor<2x2x2xi32>
    %pack = linalg.pack %arg0 padding_value(%c0_i32 : i32) outer_dims_perm = [0, 1] inner_dims_pos = [1] inner_tiles = [2] into %arg2 : tensor<?x?xi32> -> tensor<2x1x2xi32>
    %inserted_slice = tensor.insert_slice %pack into %cst[%c0, %c0, 0] [2, 1, 2] [1, 1, 1] : tensor<2x1x2xi32> into tensor<2x2x2xi32>
    %unpack = linalg.unpack %inserted_slice outer_dims_perm = [0, 1] inner_dims_pos = [1] inner_tiles = [2] into %arg1 : tensor<2x2x2xi32> -> tensor<2x3xi32>
    return %unpack : tensor<2x3xi32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !transform.any_op
    transform.yield 
  }
}
