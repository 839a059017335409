// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The memref that is normalized is the value of the store, and not its address. The pass takes the
// operands after it for its indices.

// CHECK: @main
#map = affine_map<(d0) -> (d0 floordiv 2, d0 mod 2)>
module {
  func.func @main(%arg0: memref<4xi64, #map>, %arg1: memref<memref<4xi64, #map>>) {
    memref.store %arg0, %arg1[] : memref<memref<4xi64, #map>>
    return
  }
}
