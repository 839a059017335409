// scopefuzz-format: 1
// scopefuzz-pipeline: test-loop-unrolling
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::loopUnrollByFactor
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: 203858
// scopefuzz-title: A loop whose bounds are the same value, and no constant
// scopefuzz-upstream-note: fix 217392
// scopefuzz-twin: transform-interpreter: crash in mlir::loopUnrollByFactor, called from mlir::transform::LoopUnrollOp::applyToOne, with transform.loop.unroll
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(test-loop-unrolling)' %s | FileCheck %s

// The trip count is known to be 0, and the bounds are then taken for constants.

// CHECK: @main
module {
  func.func @main(%arg0: index) {
    scf.for %arg1 = %arg0 to %arg0 step %arg0 {
      %c0 = arith.constant 0 : index
    }
    return
  }
}
