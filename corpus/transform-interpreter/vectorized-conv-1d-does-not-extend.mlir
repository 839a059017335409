// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.outerproduct' op failed to verify that lhs operand and result have same element type
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 179883
// scopefuzz-on-main: fixed
// scopefuzz-title: A vectorized conv_1d does not extend its operands to the type of its result
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The operands are i16 and the result is i64. They go into vector.outerproduct as they are.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() -> tensor<8xi64> {
    %cst = arith.constant dense<0> : tensor<2xi16>
    %c0_i64 = arith.constant 0 : i64
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<0> : tensor<8xi64>
    %cst_1 = arith.constant dense<0> : tensor<1xi64>
    %0 = linalg.conv_1d ins(%cst, %cst : tensor<2xi16>, tensor<2xi16>) outs(%cst_1 : tensor<1xi64>) -> tensor<1xi64>
    %1 = vector.transfer_read %0[%c0], %c0_i64 {in_bounds = [true]} : tensor<1xi64>, vector<1xi64>
    %2 = vector.transfer_write %1, %cst_0[%c0] {in_bounds = [true]} : vector<1xi64>, tensor<8xi64>
    return %2 : tensor<8xi64>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.vectorize_children_and_apply_patterns %arg0 {vectorize_nd_extract, vectorize_padding} : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
