// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The pattern is for buffers, but it does not check that the transfer has one.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<?xi32>) -> tensor<?xi32> {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0> : vector<4xi32>
    %0 = vector.transfer_write %cst, %arg0[%c0] : vector<4xi32>, tensor<?xi32>
    return %0 : tensor<?xi32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.split_transfer_full_partial
    } : !transform.any_op
    transform.yield 
  }
}
