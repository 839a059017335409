// scopefuzz-format: 1
// scopefuzz-pipeline: linalg-fold-unit-extent-dims
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::Operation::fold, called from mlir::OpBuilder::tryFold
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 17 19 20 21
// scopefuzz-on-main: fails
// scopefuzz-title: A pad with an amount that is an operand, beside a unit dimension
// scopefuzz-upstream: none
// XFAIL: mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-fold-unit-extent-dims)' %s | FileCheck %s

// The amount for the dimension of size 1 is an operand that is a constant 0, so the type of the
// result is dynamic there. The pass crashes when it drops that dimension.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<1x8xi32>
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %padded = tensor.pad %cst low[%c0, 1] high[0, 0] {
    ^bb0(%arg0: index, %arg1: index):
      tensor.yield %c0_i32 : i32
    } : tensor<1x8xi32> to tensor<?x9xi32>
    return
  }
}
