// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: erase-before-use
// scopefuzz-symptom: null operand found
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 20
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 153906
// scopefuzz-title: A constant in a dead branch becomes null
// scopefuzz-upstream-note: open
// scopefuzz-on-main: fixed
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The output is invalid: null operand found; a value is gone while it has a use.

// CHECK: @main
module {
  func.func @main() {
    %c0_i8 = arith.constant 0 : i8
    cf.switch %c0_i8 : i8, [
      default: ^bb1,
      0: ^bb2
    ]
  ^bb1:  // pred: ^bb0
    %c0_i8_0 = arith.constant 0 : i8
    call @observe(%c0_i8_0) : (i8) -> ()
    return
  ^bb2:  // pred: ^bb0
    return
  }
  func.func private @observe(i8)
}
