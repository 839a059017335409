// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'linalg.batch_matvec' op inferred input/output operand #N has shape's dimension #N to be N, but found N
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 225252
// scopefuzz-on-main: fails
// scopefuzz-title: A depthwise convolution with a batch above 1 becomes an invalid batch_matvec
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The input is collapsed over batch and channels, and the filter only over its channels, so their
// first dimensions differ.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[[[[1], [2]], [[3], [4]], [[5], [6]], [[7], [8]], [[9], [10]]], [[[11], [12]], [[13], [14]], [[15], [16]], [[17], [18]], [[19], [20]]]]> : tensor<2x5x2x1xi8>
    %cst_0 = arith.constant dense<[[[1]], [[2]]]> : tensor<2x1x1xi8>
    %cst_1 = arith.constant dense<[[[[1], [2]], [[-1], [2]], [[-3], [2]], [[0], [2]]], [[[0], [2]], [[1], [0]], [[-1], [-2]], [[-1], [2]]]]> : tensor<2x4x2x1xi32>
    %0 = linalg.depthwise_conv_2d_nhwc_hwc {__mark0, dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%cst, %cst_0 : tensor<2x5x2x1xi8>, tensor<2x1x1xi8>) outs(%cst_1 : tensor<2x4x2x1xi32>) -> tensor<2x4x2x1xi32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match attributes {__mark0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %img2col_tensor, %transformed = transform.structured.convert_conv2d_to_img2col %0 : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
