// scopefuzz-format: 1
// scopefuzz-pipeline: convert-math-to-spirv
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'spirv.Bitcast' op mismatch in result type bitwidth N and operand type bitwidth N
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A copysign of bf16 is converted with integers of another width than its floats
// XFAIL: mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-math-to-spirv)' %s | FileCheck %s

// The target has no bf16, so the operands are converted to a type of 32 bits. The pattern still
// takes 16 bits for the integers that it casts them to.

// CHECK: @main
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int8, Int16, Int64, Float16, Float64], []>, #spirv.resource_limits<>>} {
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : bf16
    %0 = math.copysign %cst, %cst : bf16
    return
  }
}
