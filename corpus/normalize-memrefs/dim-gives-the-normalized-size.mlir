// scopefuzz-format: 1
// scopefuzz-pipeline: normalize-memrefs
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: memref.dim gives the size of the normalized buffer
// XFAIL: mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The buffer has three elements, and its layout adds 2 to each index. The normalized buffer has
// five, and memref.dim is left to read that.

// CHECK: @main
// CHECK-NOT: memref.dim {{.*}} : memref<5xi32>
#map = affine_map<(d0) -> (d0 + 2)>
module {
  func.func private @observe(index)
  func.func @main() {
    %alloca = memref.alloca() : memref<3xi32, #map>
    %c0 = arith.constant 0 : index
    %dim = memref.dim %alloca, %c0 : memref<3xi32, #map>
    call @observe(%dim) : (index) -> ()
    return
  }
}
