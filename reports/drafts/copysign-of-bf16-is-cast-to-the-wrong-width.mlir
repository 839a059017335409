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
