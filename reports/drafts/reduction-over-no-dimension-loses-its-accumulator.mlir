// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// With no dimension to reduce, each element must still be added to that of the accumulator. The op
// is folded to its source.

// CHECK: module {
// CHECK-NEXT: func.func @main(%arg0: vector<3xi32>) -> vector<3xi32> {
// CHECK-NEXT: %cst = arith.constant dense<[20, 23, 26]> : vector<3xi32>
// CHECK-NEXT: %0 = vector.multi_reduction <add>, %arg0, %cst [] : vector<3xi32> to vector<3xi32>
// CHECK-NEXT: return %0 : vector<3xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
module {
  func.func @main(%arg0: vector<3xi32>) -> vector<3xi32> {
    %cst = arith.constant dense<[20, 23, 26]> : vector<3xi32>
    %0 = vector.multi_reduction <add>, %arg0, %cst [] : vector<3xi32> to vector<3xi32>
    return %0 : vector<3xi32>
  }
}
