// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The shape operand is added as the last input, and its i1 block argument in another position, so
// the types of the arguments no longer match the operands.

// CHECK: @main
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
    %cst_0 = arith.constant dense<0> : tensor<3xi32>
    %cst_1 = arith.constant dense<1> : tensor<i32>
    %0 = linalg.generic {indexing_maps = [#map, #map, #map, #map1], iterator_types = ["reduction"]} ins(%cst_0, %cst_0, %cst : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) outs(%cst_1 : tensor<i32>) attrs =  {__mark0} {
    ^bb0(%in: i32, %in_2: i32, %in_3: i32, %out: i32):
      %c0_i32 = arith.constant 0 : i32
      %1 = arith.minsi %out, %c0_i32 : i32
      linalg.yield %1 : i32
    } -> tensor<i32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match attributes {__mark0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 3 : i64, use_alloc, use_scaling_algorithm} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
