// scopefuzz-format: 1
// scopefuzz-pipeline: lift-cf-to-scf
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 206310
// scopefuzz-on-main: fixed
// scopefuzz-title: An unreachable block gives invalid IR, or hangs the pass
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: not timeout 10 mlir-opt '--pass-pipeline=builtin.module(lift-cf-to-scf)' %s 2>&1 | FileCheck %s

// This must be refused, as 24.0.0 does. Does not finish: stopped after 3.3 s of CPU time.

// CHECK: error: 'cf.cond_br' op transformation does not support unreachable blocks
// CHECK-NOT: Stack dump
module {
  func.func @main() {
    %false = arith.constant false
    cf.cond_br %false, ^bb2, ^bb1
  ^bb1:
    return
  ^bb2:
    return
  ^bb3:
    cf.cond_br %false, ^bb1, ^bb3
  }
}
