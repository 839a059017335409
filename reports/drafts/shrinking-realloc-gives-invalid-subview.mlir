// RUN: mlir-opt '--pass-pipeline=builtin.module(expand-realloc)' %s | FileCheck %s

// The output is invalid: slice along dimension 0 runs out-of-bounds: 3 >= 2.

// CHECK: @main
module {
  func.func @main(%arg0: memref<4xi32>) {
    %0 = memref.realloc %arg0 : memref<4xi32> to memref<2xi32>
    return
  }
}
