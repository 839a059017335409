// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.contract' op invalid accumulator/result vector shape
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19 20 21
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A dot becomes a vector.contract with a vector of rank 0 as its accumulator
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// With create_named_contraction, the output of rank 0 is read as a vector. A contraction with no
// parallel dimension needs a scalar.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<4> : tensor<4xi8>
    %cst_0 = arith.constant dense<0> : tensor<i32>
    %0 = linalg.dot ins(%cst, %cst : tensor<4xi8>, tensor<4xi8>) outs(%cst_0 : tensor<i32>) -> tensor<i32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.dot"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 {create_named_contraction} : !transform.any_op
    transform.yield 
  }
}
