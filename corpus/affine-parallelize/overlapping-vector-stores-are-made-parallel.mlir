// scopefuzz-format: 1
// scopefuzz-pipeline: affine-parallelize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: threads share an alloca
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A loop whose vector stores overlap is made parallel
// scopefuzz-upstream: none
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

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
