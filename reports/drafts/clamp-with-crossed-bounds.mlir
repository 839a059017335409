// RUN: mlir-opt '--pass-pipeline=builtin.module(spirv-canonicalize-gl)' %s | FileCheck %s

// The selects have a result for any bounds. The result of spirv.GL.UClamp is undefined if the
// minimum is above the maximum, and the pattern does not check that.

// CHECK: module {
// CHECK-NEXT: func.func @clamp_ulessthan(%arg0: i32, %arg1: i32, %arg2: i32) -> i32 {
// CHECK-NEXT: %0 = spirv.ULessThan %arg0, %arg1 : i32
// CHECK-NEXT: %1 = spirv.Select %0, %arg1, %arg0 : i1, i32
// CHECK-NEXT: %2 = spirv.ULessThan %arg2, %arg0 : i32
// CHECK-NEXT: %3 = spirv.Select %2, %arg2, %1 : i1, i32
// CHECK-NEXT: spirv.ReturnValue %3 : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
module {
  func.func @clamp_ulessthan(%arg0: i32, %arg1: i32, %arg2: i32) -> i32 {
    %0 = spirv.ULessThan %arg0, %arg1 : i32
    %1 = spirv.Select %0, %arg1, %arg0 : i1, i32
    %2 = spirv.ULessThan %arg2, %arg0 : i32
    %3 = spirv.Select %2, %arg2, %1 : i1, i32
    spirv.ReturnValue %3 : i32
  }
}
