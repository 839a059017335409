// scopefuzz-format: 1
// scopefuzz-pipeline: convert-arith-to-spirv
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'spirv.IAdd' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N or Cooperative Matrix of N/N/N/N-bit integer values, but got _
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 61162
// scopefuzz-on-main: fixed
// scopefuzz-title: Arithmetic on i1 becomes an integer op of SPIR-V, which takes no boolean
// scopefuzz-upstream-note: fix 189239
// scopefuzz-twin: 'spirv.GL.UMin' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N, but got _, with arith.minui
// scopefuzz-twin: 'spirv.GL.UMax' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N, but got _, with arith.maxui
// scopefuzz-twin: 'spirv.GL.SMin' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N, but got _, with arith.minsi
// scopefuzz-twin: 'spirv.GL.SMax' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N, but got _, with arith.maxsi
// scopefuzz-twin: 'spirv.ISub' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N or Cooperative Matrix of N/N/N/N-bit integer values, but got _, with addition
// scopefuzz-twin: 'spirv.IMul' op operand #N must be N/N/N/N-bit integer or fixed-length vector of N/N/N/N-bit integer values of length N/N/N/N/N or Cooperative Matrix of N/N/N/N-bit integer values, but got _, with arith.muli
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-arith-to-spirv)' %s | FileCheck %s

// The addition needs a logical op.

// CHECK: @main
module {
  func.func @main(%arg0: i1) {
    %0 = arith.addi %arg0, %arg0 : i1
    return
  }
}
