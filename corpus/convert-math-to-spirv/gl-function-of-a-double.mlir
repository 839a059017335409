// scopefuzz-format: 1
// scopefuzz-pipeline: convert-math-to-spirv
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'spirv.GL.Atanh' op operand #N must be N/N-bit float or fixed-length vector of N/N-bit float values of length N/N/N/N/N, but got _
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 19 20
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A math function of f64 becomes a GL op, which has no such type
// scopefuzz-twin: 'spirv.GL.Pow' op operand #N must be N/N-bit float or fixed-length vector of N/N-bit float values of length N/N/N/N/N, but got _, by the pattern PowFOpPattern
// scopefuzz-twin: 'spirv.GL.Log' op operand #N must be N/N-bit float or fixed-length vector of N/N-bit float values of length N/N/N/N/N, but got _, by the pattern Log2Log10OpPattern<Log10Op, GLLogOp>
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-math-to-spirv)' %s | FileCheck %s

// The GL ops for these functions take only floats of 16 or 32 bits, so the pattern must not apply.

// CHECK: @main
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int8, Int16, Int64, Float16, Float64], []>, #spirv.resource_limits<>>} {
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f64
    %0 = math.atanh %cst : f64
    return
  }
}
