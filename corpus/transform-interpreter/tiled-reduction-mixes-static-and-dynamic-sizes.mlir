// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'linalg.reduce' op init dimensions [N, -N] doesn't match input dimensions after reduction [N, N]
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The partial result of a tiled reduction does not have the shape of the output
// scopefuzz-twin: with transform.structured.tile_reduction_using_forall
// scopefuzz-twin: with transform.structured.tile_reduction_using_for
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// A size is static in an input and dynamic in the output. The partial result takes the static one,
// and the linalg.reduce that merges it requires equal shapes.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<4x?xf64>, %arg1: tensor<?xf64>) {
    %cst = arith.constant dense<0.000000e+00> : tensor<4x4x1xf64>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst, %arg1 : tensor<4x4x1xf64>, tensor<?xf64>) outs(%arg0 : tensor<4x?xf64>) {
    ^bb0(%in: f64, %in_0: f64, %out: f64):
      %1 = arith.addf %out, %in : f64
      linalg.yield %1 : f64
    } -> tensor<4x?xf64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op, %split_op, %combining_op, %for_op = transform.structured.tile_reduction_using_for %0 by tile_sizes = [0, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
