// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A transfer_write that may be out of bounds is split without end
// scopefuzz-twin: with transform.apply_patterns.vector.split_transfer_full_partial
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The pattern splits the write into a fast and a slow path, and the pass does not finish.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: index, %arg1: memref<5x5xi64>) {
    %cst = arith.constant dense<0> : vector<3xi64>
    vector.transfer_write %cst, %arg1[%arg0, %arg0] : vector<3xi64>, memref<5x5xi64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
    } : !transform.any_op
    transform.yield 
  }
}
