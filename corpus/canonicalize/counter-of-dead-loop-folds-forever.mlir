// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 221152
// scopefuzz-title: The counter of a dead loop folds forever
// scopefuzz-upstream-note: open
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The compiler does not finish.

// CHECK: @main
module {
  func.func @main(%arg0: i32) {
    %false = arith.constant false
    cf.cond_br %false, ^bb1(%arg0 : i32), ^bb3
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb2
    cf.cond_br %false, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    %c2_i32 = arith.constant 2 : i32
    %1 = arith.addi %0, %c2_i32 : i32
    cf.br ^bb1(%1 : i32)
  ^bb3:  // 2 preds: ^bb0, ^bb1
    return
  }
}
