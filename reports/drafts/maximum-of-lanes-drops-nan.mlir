// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-spirv)' %s | FileCheck %s

// vector.reduction <maximumf> must give NaN if an operand is NaN. The conversion of arith.maximumf
// checks for that, and this one does not.

// CHECK: module {
// CHECK-NEXT: func.func @reduction_maximumf(%arg0: vector<3xf32>, %arg1: f32) -> f32 {
// CHECK-NEXT: %0 = vector.reduction <maximumf>, %arg0, %arg1 : vector<3xf32> into f32
// CHECK-NEXT: return %0 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
module {
  func.func @reduction_maximumf(%arg0: vector<3xf32>, %arg1: f32) -> f32 {
    %0 = vector.reduction <maximumf>, %arg0, %arg1 : vector<3xf32> into f32
    return %0 : f32
  }
}
