// scopefuzz-format: 1
// scopefuzz-pipeline: loop-invariant-code-motion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: division by zero
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 188263
// scopefuzz-on-main: fixed
// scopefuzz-title: A remainder leaves a loop that never runs
// scopefuzz-upstream-note: merged
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(loop-invariant-code-motion)' %s | FileCheck %s

// The failure: for @f1(7), interpreted, it has undefined behaviour: division by zero at
// 'arith.remui' in @f1

// CHECK: @f1
// CHECK-NOT: arith.remui
// CHECK: scf.for
module {
  func.func @f1(%arg0: i64) {
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    scf.for %arg1 = %c0_i64 to %c0_i64 step %c1_i64  : i64 {
      %0 = arith.remui %arg0, %c0_i64 : i64
    }
    return
  }
}
