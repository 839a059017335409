// scopefuzz-format: 1
// scopefuzz-pipeline: test-linalg-transform-patterns{test-swap-subtensor-padtensor}
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A rank-reducing slice of a pad is swapped with it without end
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(func.func(test-linalg-transform-patterns{test-swap-subtensor-padtensor}))' %s | FileCheck %s

// The slice drops a dimension and has a dynamic offset. The swap puts a new rank-reducing slice
// after the new pad, to which the pattern applies again.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: i64) -> tensor<1xi64> {
    %cst = arith.constant dense<0> : tensor<2x4xi64>
    %padded = tensor.pad %cst low[0, 0] high[0, 0] {
    ^bb0(%arg2: index, %arg3: index):
      tensor.yield %arg1 : i64
    } : tensor<2x4xi64> to tensor<2x4xi64>
    %extracted_slice = tensor.extract_slice %padded[%arg0, 1] [1, 1] [1, 1] : tensor<2x4xi64> to tensor<1xi64>
    return %extracted_slice : tensor<1xi64>
  }
}
