// scopefuzz-format: 1
// scopefuzz-pipeline: affine-super-vectorize{virtual-vector-size=4}
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::affine::AffineForOp::verifyInvariantsImpl, called from mlir::verify
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 121321
// scopefuzz-on-main: fixed
// scopefuzz-title: A bound that uses the variable of a vectorized loop
// scopefuzz-upstream-note: fix 184770 merged
// scopefuzz-twin: with affine.for
// scopefuzz-twin: operand #N does not dominate this use, with affine.for
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))' %s | FileCheck %s

// The compiler crashes in mlir::affine::AffineForOp::verifyInvariantsImpl, called from
// mlir::verify.

// CHECK: @main
#map = affine_map<()[s0] -> (2)>
#map1 = affine_map<(d0) -> (2, 4)>
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    affine.for %arg0 = #map()[%c0] to 1 {
      affine.for %arg1 = 0 to min #map1(%arg0) {
        %0 = arith.index_cast %arg1 : index to i32
      }
    }
    return
  }
}
