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

// The expansion has a branch that copies all 4 old elements into a subview of the new buffer. That
// branch is never taken, but the new buffer has 2 elements, so the verifier rejects it.

// CHECK: @main
module {
  func.func @main(%arg0: memref<4xi32>) {
    %0 = memref.realloc %arg0 : memref<4xi32> to memref<2xi32>
    return
  }
}
