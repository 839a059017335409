// scopefuzz-format: 1
// scopefuzz-pipeline: normalize-memrefs
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'func.call' op operand type mismatch: expected operand type _, but provided _ for operand number N
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The argument of a declared function is normalized, and the view that is passed to it is not
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The declaration gets a buffer with no layout. The subview that the call passes cannot be
// normalized and keeps its type, so the call no longer fits.

// CHECK: @f1
module {
  func.func @f1(%arg0: memref<4xi64>) {
    %subview = memref.subview %arg0[3] [1] [1] : memref<4xi64> to memref<1xi64, strided<[1], offset: 3>>
    call @swap2(%subview) : (memref<1xi64, strided<[1], offset: 3>>) -> ()
    return
  }
  func.func private @swap2(memref<1xi64, strided<[1], offset: 3>>)
}
