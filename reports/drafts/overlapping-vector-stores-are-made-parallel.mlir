// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-parallelize))' %s | FileCheck %s

// Neighbouring iterations write the same element, so the loop must stay sequential.

// CHECK-LABEL: @main
// CHECK-NOT: affine.parallel
// CHECK: affine.for
func.func @main(%arg0: memref<4xi32>, %arg1: vector<2xi32>) {
  affine.for %i = 0 to 3 {
    affine.vector_store %arg1, %arg0[%i] : memref<4xi32>, vector<2xi32>
  }
  return
}
