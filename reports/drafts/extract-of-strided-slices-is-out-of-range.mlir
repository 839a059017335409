// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The slice lists only its first dimension, and the inserted vector covers only half of the last.
// The extraction is folded through both, and ends up at a position that the inserted vector lacks.

// CHECK: @main
module {
  func.func @main(%arg0: vector<2x2x1xi32>) {
    %cst = arith.constant dense<0> : vector<2x2x2xi32>
    %0 = vector.insert_strided_slice %arg0, %cst {offsets = [0, 0, 1], strides = [1, 1, 1]} : vector<2x2x1xi32> into vector<2x2x2xi32>
    %1 = vector.extract_strided_slice %0 {offsets = [0], sizes = [1], strides = [1]} : vector<2x2x2xi32> to vector<1x2x2xi32>
    %2 = vector.extract %1[0, 1, 1] : i32 from vector<1x2x2xi32>
    call @observe(%2) : (i32) -> ()
    return
  }
  func.func private @observe(i32)
}
