// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-linalg-to-affine-loops)' %s | FileCheck %s

// The size of the loop comes from a buffer that an scf.for carries. That is no affine dimension or
// symbol, but the pass makes it the bound of an affine.for.

// CHECK: @main
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module {
  func.func @main(%arg0: memref<?xi32>, %arg1: memref<i32>, %arg2: memref<?xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = scf.for %arg3 = %c0 to %c0 step %c1 iter_args(%arg4 = %arg2) -> (memref<?xi32>) {
      linalg.generic {indexing_maps = [#map, #map1, #map1, #map], iterator_types = ["parallel"]} ins(%arg4, %arg1, %arg1 : memref<?xi32>, memref<i32>, memref<i32>) outs(%arg0 : memref<?xi32>) {
      ^bb0(%in: i32, %in_0: i32, %in_1: i32, %out: i32):
        %c0_i32 = arith.constant 0 : i32
        linalg.yield %c0_i32 : i32
      }
      scf.yield %arg2 : memref<?xi32>
    }
    return
  }
}
