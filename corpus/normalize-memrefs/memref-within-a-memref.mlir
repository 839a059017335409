// scopefuzz-format: 1
// scopefuzz-pipeline: normalize-memrefs
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in NormalizeMemRefs::runOnOperation, called from mlirPassManagerRunOnOp
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A memref with a layout that is loaded from another
// scopefuzz-twin: crash in mlir::affine::fullyComposeAffineMapAndOperands, called from mlir::affine::replaceAllMemRefUsesWith, with store
// scopefuzz-twin: crash in mlir::affine::canonicalizeMapAndOperands, called from mlir::affine::fullyComposeAffineMapAndOperands, with store
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The elements of one memref are memrefs with a layout map. The pass crashes on the memref that is
// loaded from it.

// CHECK: @main
#map = affine_map<(d0) -> (d0 + 2)>
module {
  func.func @main(%arg0: memref<memref<4xi32, #map>>) {
    %c1_i32 = arith.constant 1 : i32
    %c1 = arith.constant 1 : index
    %0 = memref.load %arg0[] : memref<memref<4xi32, #map>>
    memref.store %c1_i32, %0[%c1] : memref<4xi32, #map>
    return
  }
}
