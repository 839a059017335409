// scopefuzz-format: 1
// scopefuzz-pipeline: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: expected result type to be _ or a rank-reduced version. (mismatch of result layout), but got _
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A strided slice that drops one of two unit dimensions is bufferized to an invalid subview
// scopefuzz-upstream-note: 184334 is alike
// scopefuzz-twin: with tensor.insert_slice
// scopefuzz-twin: transform-interpreter: expected result type to be _ or a rank-reduced version. (mismatch of result layout), but got _, with transform.bufferization.one_shot_bufferize
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops})' %s | FileCheck %s

// The slice has two dimensions of size 1 with different strides. The type of the subview keeps the
// stride of one, and its verifier takes the other for the one that is kept.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<1x2x1x2xi64>
    %c0 = arith.constant 0 : index
    %extracted_slice = tensor.extract_slice %cst[%c0, 0, 0, 0] [1, 2, 1, 2] [1, 1, 2, 1] : tensor<1x2x1x2xi64> to tensor<1x2x2xi64>
    return
  }
}
