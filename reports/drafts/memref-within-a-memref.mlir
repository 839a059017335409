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
