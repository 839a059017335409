// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: type of return operand N (_) doesn't match function result type (_) in function _
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 187974
// scopefuzz-on-main: fixed
// scopefuzz-title: Folds of tosa take an unranked result for a ranked one
// scopefuzz-upstream-note: fix 188188
// scopefuzz-twin: with tosa.transpose
// scopefuzz-twin: with tosa.reverse
// scopefuzz-twin: 'tosa.const' op failed to verify that all of {values, output} have same shape, with tosa.reverse
// scopefuzz-twin: with tosa.negate
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The transposition changes nothing, and is replaced by its operand, whose type is not that of the
// result.

// CHECK: @main
module {
  func.func @main() -> tensor<*xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<3xf32>
    %0 = tosa.transpose %cst {perms = array<i32: 0>} : (tensor<3xf32>) -> tensor<*xf32>
    return %0 : tensor<*xf32>
  }
}
