// scopefuzz-format: 1
// scopefuzz-pipeline: expand-strided-metadata
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: expected result type with stride = N instead of N in dim = N
// scopefuzz-fails-on: 19
// scopefuzz-other-on: 17 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A subview that drops one of two unit dimensions is taken to drop the other
// scopefuzz-twin: transform-interpreter: with transform.apply_patterns.memref.expand_strided_metadata
// XFAIL: mlir-19
// UNSUPPORTED: mlir-17, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(expand-strided-metadata)' %s | FileCheck %s

// The output is invalid: expected result type with stride = 1 instead of 12 in dim = 0.

// CHECK: @main
module {
  func.func @main(%arg0: memref<3x1xi32, strided<[1, 6], offset: 3>>) {
    %c0 = arith.constant 0 : index
    %subview = memref.subview %arg0[%c0, 0] [1, 1] [1, 2] : memref<3x1xi32, strided<[1, 6], offset: 3>> to memref<1xi32, strided<[12], offset: ?>>
    %0 = memref.load %subview[%c0] : memref<1xi32, strided<[12], offset: ?>>
    call @observe(%0) : (i32) -> ()
    return
  }
  func.func private @observe(i32)
}
