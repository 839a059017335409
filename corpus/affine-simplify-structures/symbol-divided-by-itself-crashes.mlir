// scopefuzz-format: 1
// scopefuzz-pipeline: affine-simplify-structures
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::AffineExpr::floorDiv, called from mlir::getAffineBinaryOpExpr
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: The simplification of a map that divides a symbol by itself three times crashes
// scopefuzz-upstream-note: 122231 is alike
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-simplify-structures))' %s | FileCheck %s

// The map divides s0 by s0, and the quotient twice more. Its simplification gives a null
// expression, of which the next floordiv is then made.

// CHECK: @main
#map = affine_map<()[s0] -> (((s0 floordiv s0) floordiv s0) floordiv s0)>
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %0 = affine.apply #map()[%c0]
    return
  }
}
