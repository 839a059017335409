// scopefuzz-format: 1
// scopefuzz-pipeline: lift-cf-to-scf
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 206310
// scopefuzz-on-main: fixed
// scopefuzz-title: An unreachable block gives invalid IR, or hangs the pass
// scopefuzz-upstream-note: merged
// scopefuzz-twin: 'scf.yield' op expects parent op to be one of _
// scopefuzz-twin: reference to block defined in another region
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: not mlir-opt '--pass-pipeline=builtin.module(lift-cf-to-scf)' %s 2>&1 | FileCheck %s

// This must be refused, as 24.0.0 does. Operand #0 of 'arith.andi' in ^bb1 of @main is 'scf.while'
// in 'scf.if' in ^bb0 of @main, which is not visible there.

// CHECK: error: 'arith.andi' op transformation does not support unreachable blocks
// CHECK-NOT: Stack dump
module {
  func.func @main(%arg0: i32) {
    %false = arith.constant false
    cf.cond_br %false, ^bb2(%arg0 : i32), ^bb1
  ^bb1:
    return
  ^bb2(%0: i32):
    cf.br ^bb2(%arg0 : i32)
  ^bb3:
    %1 = arith.andi %0, %arg0 : i32
    cf.br ^bb3
  }
}
