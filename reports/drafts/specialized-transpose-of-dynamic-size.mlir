// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-specialize-generic-ops)' %s | FileCheck %s

// A generic op may have a static size in one operand and a dynamic one in another. linalg.transpose
// may not, and the pattern does not check this.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<1x?xi64>) -> tensor<1x?xi64> {
    %cst = arith.constant dense<-1> : tensor<6x1xi64>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst : tensor<6x1xi64>) outs(%arg0 : tensor<1x?xi64>) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<1x?xi64>
    return %0 : tensor<1x?xi64>
  }
}
