// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// This must not crash. The failure: SIGSEGV in NormalizeMemRefs::runOnOperation, called from
// mlirPassManagerRunOnOp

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
