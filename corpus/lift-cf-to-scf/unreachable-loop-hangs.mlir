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

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(lift-cf-to-scf)' %s | FileCheck %s

// This must finish. The failure: does not finish: stopped after 5.6 s of CPU time

// CHECK: @main
module {
  func.func @main() {
    %false = arith.constant false
    cf.cond_br %false, ^bb2, ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb3
    return
  ^bb2:  // pred: ^bb0
    return
  ^bb3:  // pred: ^bb3
    cf.cond_br %false, ^bb1, ^bb3
  }
}
