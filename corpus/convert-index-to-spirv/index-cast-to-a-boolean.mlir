// scopefuzz-format: 1
// scopefuzz-pipeline: convert-index-to-spirv
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'spirv.SConvert' op result #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N or Cooperative Matrix of N/N/N/N-bit integer values, but got _
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An index cast from or to i1 becomes spirv.SConvert, which takes no boolean
// scopefuzz-upstream-note: 155729 is alike
// scopefuzz-twin: 'spirv.SConvert' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N or Cooperative Matrix of N/N/N/N-bit integer values, but got _
// scopefuzz-twin: 'spirv.UConvert' op result #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N or Cooperative Matrix of N/N/N/N-bit integer values, but got _, with index.castu
// scopefuzz-twin: 'spirv.UConvert' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N or Cooperative Matrix of N/N/N/N-bit integer values, but got _, with index.castu
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-index-to-spirv)' %s | FileCheck %s

// The conversion of arith has patterns of its own for i1, and that of index has none.

// CHECK: @main
module {
  func.func @main(%arg0: index) {
    %0 = index.casts %arg0 : index to i1
    return
  }
}
