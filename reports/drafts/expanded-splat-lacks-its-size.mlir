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
