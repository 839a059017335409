// scopefuzz-format: 1
// scopefuzz-pipeline: flatten-memref
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 188980
// scopefuzz-on-main: fixed
// scopefuzz-title: A dynamic allocation takes its size from its own view
// scopefuzz-upstream-note: merged
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(flatten-memref)' %s | FileCheck %s

// The output is invalid: operand #0 of 'memref.extract_strided_metadata' in @main is
// 'memref.reinterpret_cast' in @main, which does not dominate it.

// CHECK: @main
module {
  func.func @main(%arg0: memref<3x3xi32>) {
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc(%c0) : memref<3x?xi32>
    memref.copy %arg0, %alloc : memref<3x3xi32> to memref<3x?xi32>
    return
  }
}
