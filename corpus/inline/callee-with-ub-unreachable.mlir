// scopefuzz-format: 1
// scopefuzz-pipeline: inline{default-pipeline=}
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash
// scopefuzz-passes-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A callee with ub.unreachable in an unreachable block
// scopefuzz-upstream-note: fixed only in the newer iree-opt
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(inline{default-pipeline=})' %s | FileCheck %s

// The compiler crashes.

// CHECK: @main
module {
  func.func @main() {
    call @f1() : () -> ()
    return
  }
  func.func @f1() {
    return
  ^bb1:
    ub.unreachable
  }
}
