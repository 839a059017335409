// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A transfer of a tensor that may be out of bounds
// scopefuzz-twin: with transform.apply_patterns.vector.split_transfer_full_partial
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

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
