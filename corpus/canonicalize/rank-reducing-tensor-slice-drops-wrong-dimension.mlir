// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: slice along dimension N runs out-of-bounds: N >= N
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 178118
// scopefuzz-on-main: fixed
// scopefuzz-title: A tensor slice that drops one of two unit dimensions is taken to drop the other
// scopefuzz-upstream-note: merged
// scopefuzz-twin: by the pattern InsertSliceOpConstantArgumentFolder<InsertSliceOp>
// scopefuzz-twin: the operands of a structured op differ in a size, by the pattern InsertSliceOpConstantArgumentFolder<InsertSliceOp>
// XFAIL: mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The output is invalid: slice along dimension 2 runs out-of-bounds: 3 >= 1.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: tensor<1x4x1xi64>) {
    %c0 = arith.constant 0 : index
    %extracted_slice = tensor.extract_slice %arg1[0, 0, 0] [1, 4, 1] [%c0, 1, 1] : tensor<1x4x1xi64> to tensor<1x4xi64>
    %extracted = tensor.extract %extracted_slice[%arg0, %arg0] : tensor<1x4xi64>
    call @observe(%extracted) : (i64) -> ()
    return
  }
  func.func private @observe(i64)
}
