// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The argument has an offset, and becomes a flat buffer of one dimension. The memref.cast of it
// keeps its result type of two dimensions.

// CHECK: @f0
module {
  func.func @f0(%arg0: memref<1x3xi64, strided<[3, 1], offset: 5>>) {
    %cast = memref.cast %arg0 : memref<1x3xi64, strided<[3, 1], offset: 5>> to memref<1x3xi64, strided<[?, ?], offset: ?>>
    return
  }
}
