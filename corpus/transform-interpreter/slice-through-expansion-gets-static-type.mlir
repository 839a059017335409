// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'tensor.expand_shape' op expected dimension N of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A slice that is moved through an expand_shape gets a static size for a dynamic one
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The slice's sizes are constants that are given as values. Their product is folded to a static
// size, which the expansion to dynamic sizes does not allow.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<2x2xi8>, %arg1: tensor<4x1x?x3x?xi8>) -> tensor<2x1x1x3x2xi32> {
    %c0 = arith.constant 0 : index
    %expanded = tensor.expand_shape %arg0 [[0, 1, 2], [3]] output_shape [1, 2, 1, 2] : tensor<2x2xi8> into tensor<1x2x1x2xi8>
    %cst = arith.constant dense<0> : tensor<4x1x1x3x2xi32>
    %extracted_slice = tensor.extract_slice %expanded[0, %c0, 0, %c0] [1, %c0, 1, %c0] [1, 1, 1, 1] : tensor<1x2x1x2xi8> to tensor<1x?x1x?xi8>
    %0 = linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[2, 2, 1]> : tensor<3xi64>, strides = dense<1> : tensor<3xi64>} ins(%arg1, %extracted_slice : tensor<4x1x?x3x?xi8>, tensor<1x?x1x?xi8>) outs(%cst : tensor<4x1x1x3x2xi32>) -> tensor<4x1x1x3x2xi32>
    %extracted_slice_0 = tensor.extract_slice %0[0, 0, 0, 0, 0] [2, 1, 1, 3, 2] [1, 1, 1, 1, 1] : tensor<4x1x1x3x2xi32> to tensor<2x1x1x3x2xi32>
    return %extracted_slice_0 : tensor<2x1x1x3x2xi32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.tensor.bubble_up_extract_slice
    } : !transform.any_op
    transform.yield 
  }
}
