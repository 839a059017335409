// scopefuzz-format: 1
// scopefuzz-pipeline: test-linalg-data-layout-propagation
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::getConstantAPIntValue, called from mlir::getConstantIntValue
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A slice is pushed through a generic op that has a dynamic operand
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(test-linalg-data-layout-propagation)' %s | FileCheck %s

// The generic op has a slice as one input, and operands of dynamic size beside it. The pattern
// crashes when it compares their sizes.

// CHECK: @main
#map = affine_map<(d0) -> (d0)>
module {
  func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<?xi32>) -> tensor<?xi32> {
    %extracted_slice = tensor.extract_slice %arg0[0] [2] [1] : tensor<2xi32> to tensor<2xi32>
    %0 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%extracted_slice, %arg1 : tensor<2xi32>, tensor<?xi32>) outs(%arg1 : tensor<?xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      linalg.yield %in_0 : i32
    } -> tensor<?xi32>
    return %0 : tensor<?xi32>
  }
}
