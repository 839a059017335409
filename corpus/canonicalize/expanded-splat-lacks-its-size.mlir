// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'tensor.splat' op incorrect number of dynamic sizes, has N, expected N
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-title: An expansion of a splat to a dynamic shape becomes a splat with no sizes
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The pattern makes a tensor.splat of the result type, and gives it no operand for the dynamic
// size.

// CHECK: @main
module {
  func.func private @observe_i64(i64)
  func.func @main(%arg0: i64) {
    %c0 = arith.constant 0 : index
    %splat = tensor.splat %arg0 : tensor<i64>
    %expanded = tensor.expand_shape %splat [] output_shape [1] : tensor<i64> into tensor<?xi64>
    %extracted = tensor.extract %expanded[%c0] : tensor<?xi64>
    call @observe_i64(%extracted) : (i64) -> ()
    return
  }
}
