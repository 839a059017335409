// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::PatternApplicator::matchAndRewrite, called from mlir::applyOpPatternsGreedily
// scopefuzz-fails-on: 19 20 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17
// scopefuzz-upstream: 206920
// scopefuzz-on-main: fails
// scopefuzz-title: Operands in an uncalled function become null
// XFAIL: mlir-19, mlir-20, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The compiler crashes in mlir::PatternApplicator::matchAndRewrite, called from
// mlir::applyOpPatternsGreedily.

// CHECK: {{[mM]odule}}
module {
  func.func private @f0(%arg0: i1) {
    scf.if %arg0 {
      func.call @observe() : () -> ()
    }
    return
  }
  func.func private @observe()
}
