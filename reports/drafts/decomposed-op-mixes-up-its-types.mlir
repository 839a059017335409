// RUN: mlir-opt '--pass-pipeline=builtin.module(test-linalg-decompose-ops)' %s | FileCheck %s

// The body reads the output after an op of another type. In the op that is left once that one is
// peeled off, it reads the peeled result instead.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @main(%arg0: tensor<1x3xi32>, %arg1: tensor<3xi32>) -> tensor<1x3xi32> {
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg1 : tensor<1x3xi32>, tensor<3xi32>) outs(%arg0 : tensor<1x3xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      %1 = linalg.index 1 : index
      %c0_i32 = arith.constant 0 : i32
      %2 = arith.minsi %out, %c0_i32 : i32
      linalg.yield %2 : i32
    } -> tensor<1x3xi32>
    return %0 : tensor<1x3xi32>
  }
}
