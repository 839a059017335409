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
