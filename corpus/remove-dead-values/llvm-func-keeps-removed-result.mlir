// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'llvm.return' op expected N operand
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: llvm.func keeps a removed result
// scopefuzz-upstream-note: 185093 may be the fix
// scopefuzz-twin: with call
// scopefuzz-twin: 'llvm.call' op expected function call to produce a value, with call
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The output is invalid: 'llvm.return' op expected 1 operand.

// CHECK: {{[mM]odule}}
module {
  llvm.func internal @f0(%arg0: i16) -> i16 attributes {sym_visibility = "private"} {
    llvm.return %arg0 : i16
  }
}
