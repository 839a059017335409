// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'linalg.matmul' op inferred input/output operand #N has shape's dimension #N to be N, but found N
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 20 21
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 181387
// scopefuzz-on-main: fixed
// scopefuzz-title: A contraction with a transposed operand is specialized to a plain matmul
// scopefuzz-twin: the operands of a structured op differ in a size, with transform.structured.specialize
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The first operand is transposed. The matmul that replaces the generic op has the default maps, so
// its shapes do not fit.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[[1, 2], [3, 4], [5, 6], [7, 8]]> : tensor<4x2xi32>
    %cst_0 = arith.constant dense<[[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12], [13, 14, 15, 16, 17, 18], [19, 20, 21, 22, 23, 24]]> : tensor<4x6xi32>
    %cst_1 = arith.constant dense<0> : tensor<2x6xi32>
    %0 = linalg.matmul indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_unsigned>} ins(%cst, %cst_0 : tensor<4x2xi32>, tensor<4x6xi32>) outs(%cst_1 : tensor<2x6xi32>) -> tensor<2x6xi32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.matmul"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.generalize %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.specialize %1 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
