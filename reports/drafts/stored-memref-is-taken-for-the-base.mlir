// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The output is invalid: 'affine.apply' op operand #0 must be variadic of index, but got
// 'memref<memref<4xi64, affine_map<(d0) -> (d0 floordiv 2, d0 mod 2)>>>'.

// CHECK: @main
#map = affine_map<(d0) -> (d0 floordiv 2, d0 mod 2)>
module {
  func.func @main(%arg0: memref<4xi64, #map>, %arg1: memref<memref<4xi64, #map>>) {
    memref.store %arg0, %arg1[] : memref<memref<4xi64, #map>>
    return
  }
}
