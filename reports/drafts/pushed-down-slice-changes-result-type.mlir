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
