// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-gpu{use-nvgpu})' %s | FileCheck %s

// The contraction combines its products with maxsi. The one that replaces it, with a transposed
// operand, has the default kind, and adds them.

// CHECK: vector.contract {{.*}}kind = #vector.kind<maxsi>
#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @main(%arg0: vector<3x2xi32>) {
    %cst = arith.constant dense<[[25, 28]]> : vector<1x2xi32>
    %cst_0 = arith.constant dense<[[24, 27, 30]]> : vector<1x3xi32>
    %0 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maxsi>} %cst_0, %arg0, %cst : vector<1x3xi32>, vector<3x2xi32> into vector<1x2xi32>
    %1 = vector.extract %0[0, 1] : i32 from vector<1x2xi32>
    call @observe(%1) : (i32) -> ()
    return
  }
  func.func private @observe(i32)
}
