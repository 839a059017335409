// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-fold-memref-alias-ops)' %s | FileCheck %s

// The access is folded into the source of the collapse, so its index is split by the dynamic sizes.
// The results of that split are no affine dimensions, but the affine.load takes them as such.

// CHECK: @main
module {
  func.func @main(%arg0: memref<?x?xi32>) {
    %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<?x?xi32> into memref<?xi32>
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %collapse_shape[%arg1] : memref<?xi32>
      affine.store %0, %collapse_shape[%arg1] : memref<?xi32>
    }
    return
  }
}
