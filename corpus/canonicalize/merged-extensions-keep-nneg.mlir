// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from arith.extui
// scopefuzz-other-on: 17 19 20 21 22
// scopefuzz-upstream: 216315
// scopefuzz-on-main: fixed
// scopefuzz-title: Two merged zero extensions keep the nneg flag of the outer one
// scopefuzz-upstream-note: merged; fixed only in the newer iree-opt
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// For @fill(-13423, buffer), byte 0 of argument 1 is poison (from arith.extui) instead of 145.

// CHECK: @fill
// CHECK-NOT: arith.extui %{{[^ ,]+}} nneg : i16 to i64
module {
  func.func @fill(%arg0: i16, %arg1: memref<i64>) {
    %0 = arith.extui %arg0 : i16 to i32
    %1 = arith.extui %0 nneg : i32 to i64
    memref.store %1, %arg1[] : memref<i64>
    return
  }
}
