// scopefuzz-format: 1
// scopefuzz-pipeline: one-shot-bufferize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'memref.expand_shape' op invalid output shape provided at pos N
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 19 20
// scopefuzz-other-on: 17
// scopefuzz-upstream: 181020
// scopefuzz-title: The verifier lets an expand_shape's output_shape and its type disagree on what is dynamic
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize)' %s | FileCheck %s

// tensor.expand_shape accepts a value in output_shape where the result's extent is static, and
// transform.structured.flatten_elementwise makes such ops. Bufferization passes it on to
// memref.expand_shape, which does not.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0> : tensor<20xi32>
    %expanded = tensor.expand_shape %cst [[0, 1, 2]] output_shape [%c0, 5, %c0] : tensor<20xi32> into tensor<4x5x1xi32>
    return
  }
}
