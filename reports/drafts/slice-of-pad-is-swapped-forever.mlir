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
