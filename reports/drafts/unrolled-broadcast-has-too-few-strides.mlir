// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-vector-unrolling-patterns))' %s | FileCheck %s

// The native shape has fewer dimensions than the vector. Each unrolled part is inserted with one
// stride for each dimension of that shape, which is too few.

// CHECK: @main
module {
  func.func private @observe_i32_i32_i32(i32)
  func.func @main(%arg0: i32) {
    %cst = arith.constant dense<[[[23, 30], [37, 44]], [[51, 58], [65, 72]]]> : vector<2x2x2xi32>
    %0 = vector.broadcast %arg0 : i32 to vector<2x2x2xi32>
    %1 = vector.interleave %cst, %0 : vector<2x2x2xi32> -> vector<2x2x4xi32>
    %2 = vector.extract %1[0, 0, 0] : i32 from vector<2x2x4xi32>
    call @observe_i32_i32_i32(%2) : (i32) -> ()
    return
  }
}
