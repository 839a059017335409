// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-parallelize))' %s | FileCheck %s

// The set is empty, so each iteration takes the else region and writes the same element.

// CHECK: @main
// CHECK-NOT: affine.parallel
// CHECK: affine.for
#set = affine_set<(d0) : (-1 == 0, -4 == 0)>
module {
  func.func @main(%arg0: memref<4x4xi32>) {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    affine.for %arg1 = 0 to 4 {
      affine.if #set(%c0) {
      } else {
        affine.store %c0_i32, %arg0[3, %c0] : memref<4x4xi32>
      }
    }
    return
  }
}
