// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::PatternApplicator::matchAndRewrite, called from mlir::applyPatternsGreedily
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17
// scopefuzz-upstream: 181020
// scopefuzz-title: The verifier lets an expand_shape's output_shape and its type disagree on what is dynamic
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The verifier accepts a constant in output_shape where the result's extent is dynamic. The pattern
// expects an operand for each such extent.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() -> tensor<4x?xi32> {
    %cst = arith.constant dense<0> : tensor<8xi32>
    %cast = tensor.cast %cst : tensor<8xi32> to tensor<?xi32>
    %expanded = tensor.expand_shape %cast [[0, 1]] output_shape [4, 2] : tensor<?xi32> into tensor<4x?xi32>
    return %expanded : tensor<4x?xi32>
  }
}
