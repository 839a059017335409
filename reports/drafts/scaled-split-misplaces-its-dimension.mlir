// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The intermediate tensor gets its new dimension at insert_split_dimension, 1. Its indexing map
// gets it at the position of the reduction, 2.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d0)>
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi64>
    %cst_0 = arith.constant dense<[[[3, 0, 3], [2, -3, -1]], [[2, 3, -1], [0, -1, -1]], [[3, 4, -3], [1, 1, 0]], [[4, 4, 4], [-1, 1, -1]], [[-2, 4, 1], [0, -2, -1]]]> : tensor<5x2x3xi64>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_0 : tensor<5x2x3xi64>) outs(%cst : tensor<3x2xi64>) {
    ^bb0(%in: i64, %out: i64):
      %1 = arith.addi %out, %in : i64
      linalg.yield %1 : i64
    } -> tensor<3x2xi64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {insert_split_dimension = 1 : i64, split_factor = 5 : i64, use_scaling_algorithm} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
