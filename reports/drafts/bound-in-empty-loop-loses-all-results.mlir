// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The outer loop never runs, so its variable has an empty range. With that range each of the two
// upper bounds of the inner loop seems redundant, and both are dropped.

// CHECK: @main
#map = affine_map<(d0) -> (1, d0 + 1)>
module {
  func.func @main(%arg0: i64, %arg1: memref<3x3xi64>) {
    affine.for %arg2 = 0 to 0 {
      affine.for %arg3 = 1 to min #map(%arg2) {
        affine.store %arg0, %arg1[%arg2, %arg2] : memref<3x3xi64>
      }
    }
    return
  }
}
