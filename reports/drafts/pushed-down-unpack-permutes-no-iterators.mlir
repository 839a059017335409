// RUN: mlir-opt '--pass-pipeline=builtin.module(test-linalg-data-layout-propagation)' %s | FileCheck %s

// The unpack permutes its outer dimensions. The indexing maps of the new generic op are permuted
// with them, but its iterator types are not, so the loop that sums is marked parallel.

// CHECK-LABEL: @main
// CHECK-NOT: ["parallel", "reduction", "parallel", "parallel", "parallel"]
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
module {
  func.func @main(%arg0: tensor<5x3xf64>) -> tensor<5x3xf64> {
    %cst = arith.constant dense<[[3.000000e+00, 0.000000e+00, 2.000000e+00], [4.000000e+00, -3.000000e+00, 3.000000e+00]]> : tensor<2x3xf64>
    %cst_0 = arith.constant dense<[[[[[1.000000e+00, -3.000000e+00, 2.000000e+00, 2.000000e+00, 4.000000e+00], [-3.000000e+00, -2.000000e+00, 2.000000e+00, 4.000000e+00, 2.000000e+00]]], [[[4.000000e+00, -2.000000e+00, 2.000000e+00, -3.000000e+00, -1.000000e+00], [3.000000e+00, 2.000000e+00, 0.000000e+00, -3.000000e+00, 2.000000e+00]]]], [[[[-1.000000e+00, -2.000000e+00, 0.000000e+00, -1.000000e+00, 2.000000e+00], [1.000000e+00, 1.000000e+00, -3.000000e+00, -1.000000e+00, -3.000000e+00]]], [[[3.000000e+00, -1.000000e+00, -3.000000e+00, -1.000000e+00, 3.000000e+00], [-2.000000e+00, 2.000000e+00, -1.000000e+00, 0.000000e+00, 2.000000e+00]]]]]> : tensor<2x2x1x2x5xf64>
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<5x2x3xf64>
    %unpack = linalg.unpack %cst_0 outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [2, 5] into %cst_1 : tensor<2x2x1x2x5xf64> -> tensor<5x2x3xf64>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction", "parallel"]} ins(%unpack, %cst : tensor<5x2x3xf64>, tensor<2x3xf64>) outs(%arg0 : tensor<5x3xf64>) {
    ^bb0(%in: f64, %in_2: f64, %out: f64):
      %sum = arith.addf %out, %in : f64
      linalg.yield %sum : f64
    } -> tensor<5x3xf64>
    return %0 : tensor<5x3xf64>
  }
}
