// scopefuzz-format: 1
// scopefuzz-pipeline: test-linalg-data-layout-propagation
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: type of return operand N (_) doesn't match function result type (_) in function _
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A slice that is pushed through a generic op gives it another result type
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(test-linalg-data-layout-propagation)' %s | FileCheck %s

// The slice's size is dynamic, and that of the output is static. The new slice of the result has
// the dynamic one.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2)>
module {
  func.func @main(%arg0: index, %arg1: tensor<9x8x2xi32>) -> tensor<1xi32> {
    %extracted_slice = tensor.extract_slice %arg1[0, 0, 0] [8, 8, %arg0] [1, 1, 1] : tensor<9x8x2xi32> to tensor<8x8x?xi32>
    %cst = arith.constant dense<0> : tensor<1xi32>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "reduction", "parallel"]} ins(%extracted_slice : tensor<8x8x?xi32>) outs(%cst : tensor<1xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %out : i32
    } -> tensor<1xi32>
    return %0 : tensor<1xi32>
  }
}
