// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: erase-before-use
// scopefuzz-symptom: null operand found in a call
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 82788
// scopefuzz-title: A public callee's argument becomes null
// scopefuzz-upstream-note: open
// scopefuzz-on-main: fixed
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The output is invalid: null operand found; a value is gone while it has a use.

// CHECK: @main
module {
  func.func @main() {
    %0 = llvm.mlir.constant(0 : i32) : i32
    llvm.call @f0(%0) : (i32) -> ()
    return
  }
  llvm.func @f0(%arg0: i32) {
    llvm.return
  }
}
