// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-fusion
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::affine::AffineWriteOpInterface::getMemRef, called from getMemRef
// scopefuzz-passes-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A consumer that reads with vector.load
// scopefuzz-upstream: 203762
// scopefuzz-upstream-note: open; fixes 203811 and 205865

// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | FileCheck %s

// The compiler crashes in mlir::affine::AffineWriteOpInterface::getMemRef, called from getMemRef.

// CHECK: @main
#map = affine_map<() -> (-2, -2)>
module {
  func.func @main(%arg0: memref<4xi32, 1>) {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    affine.for %arg1 = 0 to 0 {
      affine.store %c0_i32, %arg0[%c0] : memref<4xi32, 1>
    }
    affine.for %arg1 = max #map() to 2 {
      %0 = vector.load %arg0[%c0] : memref<4xi32, 1>, vector<4xi32>
    }
    return
  }
}
