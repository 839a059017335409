// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// Only the output is promoted, to a buffer of dynamic shape. linalg.transpose, map and reduce
// require that the shapes of their operands are equal.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<2.000000e+00> : tensor<3x6xf64>
    %transposed = linalg.transpose ins(%cst : tensor<3x6xf64>) outs(%cst : tensor<3x6xf64>) permutation = [0, 1]  {__mark0}
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.bufferization.one_shot_bufferize %0 {allow_return_allocs_from_loops = true} : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match attributes {__mark0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %2 tile_sizes [0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %3 = transform.structured.promote %tiled_linalg_op {operands_to_promote = [1]} : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
