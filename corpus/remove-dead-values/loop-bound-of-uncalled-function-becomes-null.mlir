// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::constantTripCount, called from mlir::PatternApplicator::matchAndRewrite
// scopefuzz-fails-on: 19 21 22
// scopefuzz-passes-on: 20
// scopefuzz-other-on: 17
// scopefuzz-upstream: 206920
// scopefuzz-upstream-note: open; fix 208881
// scopefuzz-title: Operands in an uncalled function become null
// XFAIL: mlir-19, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The compiler crashes in mlir::constantTripCount, called from
// mlir::PatternApplicator::matchAndRewrite.

// CHECK: {{[mM]odule}}
module {
  func.func private @observe()
  func.func private @f0() {
    %c0_i8 = arith.constant 0 : i8
    %c3_i8 = arith.constant 3 : i8
    scf.for %arg0 = %c0_i8 to %c0_i8 step %c3_i8  : i8 {
      func.call @observe() : () -> ()
    }
    return
  }
}
