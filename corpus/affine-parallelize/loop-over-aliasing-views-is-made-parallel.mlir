// scopefuzz-format: 1
// scopefuzz-pipeline: affine-parallelize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: threads share an alloca
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: A loop with a dependence between a buffer and its view is made parallel
// scopefuzz-upstream: 197081
// scopefuzz-twin: with affine division, affine.for, view
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-parallelize))' %s | FileCheck %s

// Each iteration reads the element that the first one writes through the view.

// CHECK-LABEL: @main
// CHECK-NOT: affine.parallel
// CHECK: affine.for
module {
  func.func @main() {
    %alloca = memref.alloca() : memref<8xi64>
    %expand_shape = memref.expand_shape %alloca [[0, 1]] output_shape [8, 1] : memref<8xi64> into memref<8x1xi64>
    affine.for %arg0 = -2 to 1 {
      %c0 = arith.constant 0 : index
      %0 = affine.load %alloca[%c0] : memref<8xi64>
      affine.store %0, %expand_shape[%arg0 + 2, 0] : memref<8x1xi64>
    }
    return
  }
}
