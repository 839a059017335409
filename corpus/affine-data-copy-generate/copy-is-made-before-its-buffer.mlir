// scopefuzz-format: 1
// scopefuzz-pipeline: affine-data-copy-generate
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 216630
// scopefuzz-on-main: fails
// scopefuzz-title: A copy is put before the allocation that it reads
// scopefuzz-upstream-note: open
// scopefuzz-twin: with alloca
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate))' %s | FileCheck %s

// The output is invalid: operand #0 of 'affine.load' in @main is 'memref.alloc' in @main, which
// does not dominate it.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d0, d1 floordiv 2, d1 mod 2)>
module {
  func.func @main(%arg0: memref<4x4xi64, #map>) {
    %c0 = arith.constant 0 : index
    %c1_i64 = arith.constant 1 : i64
    affine.store %c1_i64, %arg0[1, 3] : memref<4x4xi64, #map>
    %alloc = memref.alloc() : memref<4x4xi64>
    %0 = affine.load %alloc[%c0, 3] : memref<4x4xi64>
    return
  }
}
