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
