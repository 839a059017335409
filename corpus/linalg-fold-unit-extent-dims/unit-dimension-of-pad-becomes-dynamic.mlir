// scopefuzz-format: 1
// scopefuzz-pipeline: linalg-fold-unit-extent-dims{use-rank-reducing-slices}
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: specified type _ does not match the inferred type _
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A pad with an amount that is an operand, beside a unit dimension
// scopefuzz-twin: with tensor.pad
// scopefuzz-twin: transform-interpreter: by the pattern DropPadUnitDims
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-fold-unit-extent-dims{use-rank-reducing-slices})' %s | FileCheck %s

// The pad's result has a dynamic size where that is known to be 1.

// CHECK: @main
module {
  func.func private @observe_i32(i32)
  func.func @main(%arg0: tensor<?x1xi32>) {
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %padded = tensor.pad %arg0 low[1, %c0] high[%c0, 0] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %c0_i32 : i32
    } : tensor<?x1xi32> to tensor<?x?xi32>
    %padded_0 = tensor.pad %padded low[1, 0] high[0, 0] {
    ^bb0(%arg1: index, %arg2: index):
      %0 = arith.index_cast %arg1 : index to i32
      tensor.yield %0 : i32
    } : tensor<?x?xi32> to tensor<?x?xi32>
    %extracted = tensor.extract %padded_0[%c0, %c0] : tensor<?x?xi32>
    call @observe_i32(%extracted) : (i32) -> ()
    return
  }
}
