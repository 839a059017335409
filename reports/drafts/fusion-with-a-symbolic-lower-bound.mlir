// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion{maximal})' %s | FileCheck %s

// The lower bound of the second loop is the maximum of a constant and a symbol. The pass crashes
// where it subtracts one iteration set from another.

// CHECK: @main
#map = affine_map<()[s0] -> (0, s0 + 1)>
module {
  func.func @main(%arg0: memref<4xi32>, %arg1: index) {
    %c1_i32 = arith.constant 1 : i32
    affine.for %arg2 = 0 to 4 {
      affine.store %c1_i32, %arg0[%arg2] : memref<4xi32>
    }
    affine.for %arg2 = max #map()[%arg1] to 4 {
      %0 = affine.load %arg0[%arg2] : memref<4xi32>
    }
    return
  }
}
