// scopefuzz-format: 1
// scopefuzz-pipeline: normalize-memrefs
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'memref.cast' op operand type _ and result type _ are cast incompatible
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A cast of an argument is left as it is when the argument is normalized
// scopefuzz-upstream-note: 174540 is alike
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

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
