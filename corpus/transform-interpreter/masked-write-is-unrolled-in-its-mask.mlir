// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.mask' op expects only one operation to mask
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A masked op is unrolled inside its vector.mask
// scopefuzz-upstream-note: 221307 is alike
// scopefuzz-twin: by the pattern UnrollContractionPattern
// scopefuzz-twin: by the pattern UnrollTransferReadPattern
// scopefuzz-twin: test-vector-transfer-unrolling-patterns: by the pattern UnrollTransferWritePattern
// scopefuzz-twin: test-vector-unrolling-patterns: by the pattern UnrollContractionPattern
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The pattern replaces the write by several ops where it stands. A vector.mask may hold only one.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<4xi64>, %arg1: tensor<?x?xi64>, %arg2: tensor<4x?xi64>, %arg3: tensor<?x2xi64>) -> tensor<?x2xi64> {
    %c0_i64 = arith.constant 0 : i64
    %0:2 = linalg.generic {indexing_maps = [#map, #map, #map1, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg2, %arg1, %arg0 : tensor<4x?xi64>, tensor<?x?xi64>, tensor<4xi64>) outs(%arg3, %arg3 : tensor<?x2xi64>, tensor<?x2xi64>) {
    ^bb0(%in: i64, %in_0: i64, %in_1: i64, %out: i64, %out_2: i64):
      linalg.yield %c0_i64, %c0_i64 : i64, i64
    } -> (tensor<?x2xi64>, tensor<?x2xi64>)
    return %0#1 : tensor<?x2xi64>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [4, 2] : !transform.any_op
    %1 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %1 {
      transform.apply_patterns.gpu.unroll_vectors_subgroup_mma[2, 1, 1]
    } : !transform.any_op
    transform.yield 
  }
}
