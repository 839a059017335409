// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: expected N offset values, got N
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An unpack with permuted outer dimensions is decomposed into a slice of the wrong rank
// scopefuzz-upstream-note: 152037 is alike
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The unit outer dimension of the tile is the second, by outer_dims_perm. The pattern ignores the
// permutation.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<6x2x5xi32>, %arg1: tensor<2x1x5x6xi32>) -> tensor<6x2x5xi32> {
    %unpack = linalg.unpack %arg1 outer_dims_perm = [1, 0, 2] inner_dims_pos = [0] inner_tiles = [6] into %arg0 : tensor<2x1x5x6xi32> -> tensor<6x2x5xi32>
    return %unpack : tensor<6x2x5xi32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !transform.any_op
    transform.yield 
  }
}
