// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'tensor.empty' op incorrect number of dynamic sizes, has N, expected N
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A dynamic size is used as a number when a reduction is split
// scopefuzz-twin: 'bufferization.alloc_tensor' op incorrect number of dynamic sizes, has N, expected N
// scopefuzz-twin: 'tensor.expand_shape' op expected dimension N of collapsed type to be static value of -N
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The output has a dynamic size. The intermediate tensor gets that in its type, but no operand for
// it. With a dynamic input, the marker for a dynamic size is divided by the factor.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<?xi64>) {
    %cst = arith.constant dense<0> : tensor<5x2xi64>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%cst : tensor<5x2xi64>) outs(%arg0 : tensor<?xi64>) {
    ^bb0(%in: i64, %out: i64):
      %1 = arith.minui %out, %in : i64
      linalg.yield %1 : i64
    } -> tensor<?xi64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {inner_parallel, split_factor = 2 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
