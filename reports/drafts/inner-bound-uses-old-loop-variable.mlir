// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | FileCheck %s

// The bound of the inner loop has the outer loop's variable as an operand. The fused copy of the
// inner loop keeps that operand, although it now stands in another loop.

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
