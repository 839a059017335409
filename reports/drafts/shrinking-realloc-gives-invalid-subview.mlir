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
