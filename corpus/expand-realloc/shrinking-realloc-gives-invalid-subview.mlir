// scopefuzz-format: 1
// scopefuzz-pipeline: expand-realloc
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: slice along dimension N runs out-of-bounds: N >= N
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 19 20
// scopefuzz-other-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: A realloc to a smaller static size gives a subview out of bounds
// scopefuzz-upstream: none
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(expand-realloc)' %s | FileCheck %s

// The output is invalid: slice along dimension 0 runs out-of-bounds: 3 >= 2.

// CHECK: @main
module {
  func.func @main(%arg0: memref<4xi32>) {
    %0 = memref.realloc %arg0 : memref<4xi32> to memref<2xi32>
    return
  }
}
