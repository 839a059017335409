// scopefuzz-format: 1
// scopefuzz-pipeline: normalize-memrefs
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'affine.apply' op operand #N must be variadic of _, but got _
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A memref that is stored is taken for the one that is accessed
// scopefuzz-upstream: none
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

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
