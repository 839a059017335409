// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | FileCheck %s

// The output is invalid: operand #0 does not dominate this use.

// CHECK: @main
#map = affine_map<(d0) -> (2)>
module {
  func.func @main(%arg0: memref<5x5xi32>) {
    affine.for %arg1 = 0 to 4 {
      affine.for %arg2 = 0 to #map(%arg1) {
        %0 = affine.load %arg0[1, %arg2] : memref<5x5xi32>
        %c0_i32 = arith.constant 0 : i32
        affine.store %c0_i32, %arg0[%arg1, %arg2] : memref<5x5xi32>
      }
    }
    affine.for %arg1 = 0 to 4 {
    }
    return
  }
}
