// scopefuzz-format: 1
// scopefuzz-pipeline: affine-parallelize{parallel-reductions}
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'affine.parallel' op result type cannot match reduction attribute
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: A reduction with maxsi gives an invalid affine.parallel
// scopefuzz-upstream: 189480
// scopefuzz-upstream-note: an open fix
// scopefuzz-twin: with affine.for, arith.minsi
// scopefuzz-twin: with affine.for, arith.maxui
// scopefuzz-twin: with affine.for, arith.minui
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-parallelize{parallel-reductions}))' %s | FileCheck %s

// The output is invalid: 'affine.parallel' op result type cannot match reduction attribute.

// CHECK: @main
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = affine.for %arg0 = 1 to 4 iter_args(%arg1 = %c0_i32) -> (i32) {
      %1 = arith.maxsi %arg1, %c0_i32 : i32
      affine.yield %1 : i32
    }
    return
  }
}
