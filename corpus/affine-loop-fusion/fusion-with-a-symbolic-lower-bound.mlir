// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-fusion{maximal}
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::presburger::IntegerRelation::addInequality, called from mlir::presburger::PresburgerRelation::subtract
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: Maximal fusion crashes on a consumer whose lower bound is a maximum with a symbol
// scopefuzz-upstream-note: 206081 is alike
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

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
