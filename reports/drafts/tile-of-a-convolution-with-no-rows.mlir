// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// Three sizes of the output are dynamic, and are the constant 0. Tiling another dimension crashes
// where it computes the sizes of the tile.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<[[[[[1.000000e+00], [2.000000e+00], [3.000000e+00]], [[4.000000e+00], [5.000000e+00], [6.000000e+00]], [[7.000000e+00], [8.000000e+00], [9.000000e+00]]], [[[1.000000e+01], [1.100000e+01], [1.200000e+01]], [[1.300000e+01], [1.400000e+01], [1.500000e+01]], [[1.600000e+01], [1.700000e+01], [1.800000e+01]]], [[[1.900000e+01], [2.000000e+01], [2.100000e+01]], [[2.200000e+01], [2.300000e+01], [2.400000e+01]], [[2.500000e+01], [2.600000e+01], [2.700000e+01]]], [[[2.800000e+01], [2.900000e+01], [3.000000e+01]], [[3.100000e+01], [3.200000e+01], [3.300000e+01]], [[3.400000e+01], [3.500000e+01], [3.600000e+01]]]]]> : tensor<1x4x3x3x1xf16>
    %cst_0 = arith.constant dense<[[[[[1.000000e+00, 2.000000e+00]], [[3.000000e+00, 4.000000e+00]]]], [[[[5.000000e+00, 6.000000e+00]], [[7.000000e+00, 8.000000e+00]]]]]> : tensor<2x1x2x1x2xf16>
    %cst_1 = arith.constant dense<[[[[[1.000000e+00, 2.000000e+00, 3.000000e+00], [4.000000e+00, 5.000000e+00, 6.000000e+00]], [[7.000000e+00, 8.000000e+00, 9.000000e+00], [1.000000e+01, 1.100000e+01, 1.200000e+01]], [[1.300000e+01, 1.400000e+01, 1.500000e+01], [1.600000e+01, 1.700000e+01, 1.800000e+01]]], [[[1.900000e+01, 2.000000e+01, 2.100000e+01], [2.200000e+01, 2.300000e+01, 2.400000e+01]], [[2.500000e+01, 2.600000e+01, 2.700000e+01], [2.800000e+01, 2.900000e+01, 3.000000e+01]], [[3.100000e+01, 3.200000e+01, 3.300000e+01], [3.400000e+01, 3.500000e+01, 3.600000e+01]]], [[[3.700000e+01, 3.800000e+01, 3.900000e+01], [4.000000e+01, 4.100000e+01, 4.200000e+01]], [[4.300000e+01, 4.400000e+01, 4.500000e+01], [4.600000e+01, 4.700000e+01, 4.800000e+01]], [[4.900000e+01, 5.000000e+01, 5.100000e+01], [5.200000e+01, 5.300000e+01, 5.400000e+01]]]]]> : tensor<1x3x3x2x3xf32>
    %extracted_slice = tensor.extract_slice %cst_1[0, 0, 0, 0, 0] [1, %c0, %c0, %c0, 2] [1, 1, 1, 1, 1] : tensor<1x3x3x2x3xf32> to tensor<1x?x?x?x2xf32>
    %0 = linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[2, 1, 2]> : tensor<3xi64>, strides = dense<1> : tensor<3xi64>} ins(%cst, %cst_0 : tensor<1x4x3x3x1xf16>, tensor<2x1x2x1x2xf16>) outs(%extracted_slice : tensor<1x?x?x?x2xf32>) -> tensor<1x?x?x?x2xf32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.conv_3d_ndhwc_dhwcf"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [0, 0, 0, 0, 1, 0, 0, 0, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
