// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.extract' op expected position attribute #N to be a non-negative integer smaller than the corresponding vector dimension or poison (-N)
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An extract of strided slices gets a position out of range
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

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
