// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: slice along dimension N runs out-of-bounds: N >= N
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-title: An unpack is lowered to a plain slice although a tiled dimension is not the last
// scopefuzz-twin: slice along dimension N runs out-of-bounds: N >= N, with transform.structured.lower_unpack
// scopefuzz-twin: a slice out of bounds, with transform.structured.lower_unpack
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The outer sizes are 1, but the tile of the first dimension must still be moved to the front. The
// slice is taken with no transposition.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<[[[1, 2, 3, 4, 5, 6, 7, 8]], [[9, 10, 11, 12, 13, 14, 15, 16]]]> : tensor<2x1x8xi64>
    %cst_0 = arith.constant dense<[[[1], [2], [3], [4], [5], [6], [7], [8]], [[9], [10], [11], [12], [13], [14], [15], [16]]]> : tensor<2x8x1xi64>
    %cst_1 = arith.constant dense<[[[1]], [[2]]]> : tensor<2x1x1xi64>
    %0 = linalg.quantized_batch_matmul ins(%cst, %cst_0, %c0_i32, %c0_i32 : tensor<2x1x8xi64>, tensor<2x8x1xi64>, i32, i32) outs(%cst_1 : tensor<2x1x1xi64>) -> tensor<2x1x1xi64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.quantized_batch_matmul"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.pack %0 packed_sizes = [2, 0, 0, 1] : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["linalg.unpack"]} in %arg0 : (!transform.any_op) -> !transform.op<"linalg.unpack">
    %empty_op, %transpose_op, %collapse_shape_op, %extract_slice_op = transform.structured.lower_unpack %2 : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield 
  }
}
