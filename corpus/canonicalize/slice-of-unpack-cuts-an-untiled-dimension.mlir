// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: expected _ for the packed domain value, got _
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 181840
// scopefuzz-on-main: fixed
// scopefuzz-title: A slice is folded into an unpack although it cuts a dimension that is not tiled
// scopefuzz-upstream-note: merged
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The fold is meant for slices that only drop padding. This one also shrinks dimensions that have
// no tile, so the source of the unpack no longer fits its destination.

// CHECK: @main
module {
  func.func @main(%arg0: tensor<2x1x3x1x3x4xf32>) -> tensor<1x3x2x1x3xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<2x4x3x1x3xf32>
    %unpack = linalg.unpack %arg0 inner_dims_pos = [1] inner_tiles = [4] into %cst : tensor<2x1x3x1x3x4xf32> -> tensor<2x4x3x1x3xf32>
    %extracted_slice = tensor.extract_slice %unpack[0, 0, 0, 0, 0] [1, 3, 2, 1, 3] [1, 1, 1, 1, 1] : tensor<2x4x3x1x3xf32> to tensor<1x3x2x1x3xf32>
    return %extracted_slice : tensor<1x3x2x1x3xf32>
  }
}
