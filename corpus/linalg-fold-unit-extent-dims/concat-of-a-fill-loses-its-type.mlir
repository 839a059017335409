// scopefuzz-format: 1
// scopefuzz-pipeline: linalg-fold-unit-extent-dims
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'tensor.insert_slice' op failed to verify that expected result type to match dest type
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A concatenation of fills is replaced by a fill of another type
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-fold-unit-extent-dims)' %s | FileCheck %s

// The concatenation has a static result and an operand with a dynamic size. The fill that replaces
// it has the dynamic type, and no cast is added.

// CHECK: @f0
module {
  func.func @f0(%arg0: tensor<?x2xi64>, %arg1: tensor<2x1x?xi64>) {
    %c0 = arith.constant 0 : index
    %c0_i64 = arith.constant 0 : i64
    %c1 = arith.constant 1 : index
    %0 = linalg.fill ins(%c0_i64 : i64) outs(%arg1 : tensor<2x1x?xi64>) -> tensor<2x1x?xi64>
    %concat = tensor.concat dim(1) %0 : (tensor<2x1x?xi64>) -> tensor<2x1x2xi64>
    %inserted_slice = tensor.insert_slice %arg0 into %concat[1, 0, 0] [%c1, 1, 2] [1, 2, 1] : tensor<?x2xi64> into tensor<2x1x2xi64>
    %extracted = tensor.extract %inserted_slice[%c0, %c0, %c0] : tensor<2x1x2xi64>
    call @observe_i64(%extracted) : (i64) -> ()
    return
  }
  func.func private @observe_i64(i64)
}
