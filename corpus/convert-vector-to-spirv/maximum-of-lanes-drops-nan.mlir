// scopefuzz-format: 1
// scopefuzz-pipeline: convert-vector-to-spirv
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 69053
// scopefuzz-on-main: fails
// scopefuzz-title: A maximumf reduction becomes spirv.GL.FMax, which need not give NaN
// scopefuzz-upstream-note: closed without a merge
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-spirv)' %s | FileCheck %s

// vector.reduction <maximumf> must give NaN if an operand is NaN. The conversion of arith.maximumf
// checks for that, and this one does not.

// CHECK: spirv.IsNan
module {
  func.func @reduction_maximumf(%arg0: vector<3xf32>, %arg1: f32) -> f32 {
    %0 = vector.reduction <maximumf>, %arg0, %arg1 : vector<3xf32> into f32
    return %0 : f32
  }
}
