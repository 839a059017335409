// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19 20 21
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: Dropping the unit dimensions of an op on buffers never ends
// scopefuzz-twin: with structured op, transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices
// scopefuzz-twin: with structured op, transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The generic op has a unit dimension, and its output is also one of its inputs. After
// bufferization, the patterns that drop unit dimensions rewrite it without end.

// CHECK: @main
#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d3)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<3x4x2x1xf64>, %arg1: tensor<3x1xf64>) {
    %cst = arith.constant dense<0.000000e+00> : tensor<3x4x2x1xf64>
    %0 = linalg.generic {indexing_maps = [#map, #map, #map1, #map1], iterator_types = ["parallel", "reduction", "reduction", "parallel"]} ins(%cst, %arg0, %arg1 : tensor<3x4x2x1xf64>, tensor<3x4x2x1xf64>, tensor<3x1xf64>) outs(%arg1 : tensor<3x1xf64>) {
    ^bb0(%in: f64, %in_0: f64, %in_1: f64, %out: f64):
      %cst_2 = arith.constant 0.000000e+00 : f64
      linalg.yield %cst_2 : f64
    } -> tensor<3x1xf64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.bufferization.one_shot_bufferize %0 {allow_return_allocs_from_loops = true, memcpy_op = "linalg.copy"} : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %2 {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
    } : !transform.any_op
    transform.yield 
  }
}
