// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-fusion
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::getAffineBinaryOpExpr, called from mlir::simplifyAffineExpr
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: Simplifying a nested division by a symbol crashes
// scopefuzz-upstream-note: 122231 is alike
// XFAIL: mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | FileCheck %s

// The subscript divides s0 floordiv s0 + s0 by s0 again. The pass crashes when it simplifies that
// expression.

// CHECK: @main
#map = affine_map<()[s0] -> (s0 floordiv s0 + s0)>
module {
  func.func @main(%arg0: index, %arg1: memref<?x?xi32>) {
    %c0_i32 = arith.constant 0 : i32
    affine.for %arg2 = 0 to 4 {
      affine.store %c0_i32, %arg1[%arg0, 2] : memref<?x?xi32>
    }
    %0 = affine.apply #map()[%arg0]
    affine.for %arg2 = 0 to 4 {
      %cst = arith.constant dense<0> : vector<4xi32>
      affine.vector_store %cst, %arg1[symbol(%0) floordiv symbol(%arg0), 8] : memref<?x?xi32>, vector<4xi32>
    }
    return
  }
}
