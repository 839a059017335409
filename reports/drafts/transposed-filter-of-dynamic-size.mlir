// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The tensor for the transposed filter has dynamic sizes in its type, and no operands for them.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<2x3x1x2xf64>, %arg1: tensor<2x?x?x?xf32>, %arg2: tensor<?x4x1x?xf32>) {
    %0 = linalg.conv_2d_nhwc_fhwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%arg2, %arg1 : tensor<?x4x1x?xf32>, tensor<2x?x?x?xf32>) outs(%arg0 : tensor<2x3x1x2xf64>) -> tensor<2x3x1x2xf64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.transpose_conv2d %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
