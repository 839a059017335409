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
