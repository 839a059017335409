// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The input and the filter have static shapes, which is all that the rewrite checks. The dynamic
// sizes of the output are then multiplied as if they were numbers.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<?x2x4x?xf64>) {
    %cst = arith.constant dense<[[[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00], [5.000000e+00, 6.000000e+00], [7.000000e+00, 8.000000e+00]], [[9.000000e+00, 1.000000e+01], [1.100000e+01, 1.200000e+01], [1.300000e+01, 1.400000e+01], [1.500000e+01, 1.600000e+01]], [[1.700000e+01, 1.800000e+01], [1.900000e+01, 2.000000e+01], [2.100000e+01, 2.200000e+01], [2.300000e+01, 2.400000e+01]]], [[[2.500000e+01, 2.600000e+01], [2.700000e+01, 2.800000e+01], [2.900000e+01, 3.000000e+01], [3.100000e+01, 3.200000e+01]], [[3.300000e+01, 3.400000e+01], [3.500000e+01, 3.600000e+01], [3.700000e+01, 3.800000e+01], [3.900000e+01, 4.000000e+01]], [[4.100000e+01, 4.200000e+01], [4.300000e+01, 4.400000e+01], [4.500000e+01, 4.600000e+01], [4.700000e+01, 4.800000e+01]]]]> : tensor<2x3x4x2xf64>
    %cst_0 = arith.constant dense<1.000000e+00> : tensor<1x2x1x2xf64>
    %0 = linalg.conv_2d_nhwc_fhwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%cst, %cst_0 : tensor<2x3x4x2xf64>, tensor<1x2x1x2xf64>) outs(%arg0 : tensor<?x2x4x?xf64>) -> tensor<?x2x4x?xf64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %img2col_tensor, %transformed = transform.structured.convert_conv2d_to_img2col %0 : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
