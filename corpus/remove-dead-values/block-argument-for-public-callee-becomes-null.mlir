// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: erase-before-use
// scopefuzz-symptom: null operand found in a call
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-on-main: fails
// scopefuzz-upstream: 82788
// scopefuzz-upstream-note: open
// scopefuzz-title: A public callee's argument becomes null
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The output is invalid: null operand found; a value is gone while it has a use.

// CHECK: @f0
module {
  llvm.func @f0(%arg0: i33) {
    llvm.return
  }
  llvm.func @main(%arg0: i33) {
    llvm.br ^bb1(%arg0 : i33)
  ^bb1(%0: i33):
    llvm.call @f0(%0) : (i33) -> ()
    llvm.return
  }
}
