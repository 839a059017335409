// scopefuzz-format: 1
// scopefuzz-pipeline: test-vector-unrolling-patterns
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::IntegerAttr::getInt, called from mlir::vector::ExtractStridedSliceOp::build
// scopefuzz-fails-on: 19 22
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: 216799
// scopefuzz-title: A multi_reduction is unrolled to a shape of a lower rank than its own
// scopefuzz-upstream-note: merged
// XFAIL: mlir-19, mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-vector-unrolling-patterns))' %s | FileCheck %s

// The source has three dimensions and the target shape has two. The pattern does not pad that
// shape, and makes slices whose offsets and sizes differ in number.

// CHECK: @main
module {
  func.func private @observe_i64_i64_i64(i64)
  func.func @main() {
    %cst = arith.constant dense<0> : vector<3x2x2xi64>
    %cst_0 = arith.constant dense<0> : vector<3x2xi64>
    %cst_1 = arith.constant dense<false> : vector<3x2x2xi1>
    %0 = vector.mask %cst_1 { vector.multi_reduction <and>, %cst, %cst_0 [1] : vector<3x2x2xi64> to vector<3x2xi64> } : vector<3x2x2xi1> -> vector<3x2xi64>
    %1 = vector.extract %0[0, 0] : i64 from vector<3x2xi64>
    call @observe_i64_i64_i64(%1) : (i64) -> ()
    return
  }
}
