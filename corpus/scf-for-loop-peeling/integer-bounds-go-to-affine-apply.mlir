// scopefuzz-format: 1
// scopefuzz-pipeline: scf-for-loop-peeling
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'affine.apply' op operand #N must be variadic of _, but got _
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-title: Bounds of an integer type are given to affine.apply
// scopefuzz-upstream: 216631
// scopefuzz-upstream-note: fix 217909 merged
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(scf-for-loop-peeling)' %s | FileCheck %s

// The output is invalid: 'affine.apply' op operand #0 must be variadic of index, but got 'i32'.

// CHECK: @main
module {
  func.func @main(%arg0: i32) {
    scf.for %arg1 = %arg0 to %arg0 step %arg0  : i32 {
      func.call @observe() : () -> ()
    }
    return
  }
  func.func private @observe()
}
