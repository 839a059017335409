// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'tensor.expand_shape' op incorrect number of dynamic sizes, has N, expected N
// scopefuzz-passes-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A flattened op is expanded with the sizes of an input and the type of its output
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// A size is dynamic in an input and static in the output. The expand_shape of the result gets an
// operand for that size, although its type has it as static.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<5x?xf64>, %arg1: tensor<?x?xf64>) {
    %0 = linalg.add ins(%arg1, %arg0 : tensor<?x?xf64>, tensor<5x?xf64>) outs(%arg0 : tensor<5x?xf64>) -> tensor<5x?xf64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.add"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
