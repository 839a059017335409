// scopefuzz-format: 1
// scopefuzz-pipeline: math-expand-ops
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from arith.fptosi
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 170028
// scopefuzz-on-main: fixed
// scopefuzz-title: ceil of NaN goes through a conversion to an integer
// scopefuzz-upstream-note: merged
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(math-expand-ops)' %s | FileCheck %s

// fptosi of NaN is poison, so the operand itself must be chosen there.

// CHECK: @main(%[[X:.*]]: f32)
// CHECK: arith.select %{{[^,]+}}, %[[X]],
module {
  func.func @main(%arg0: f32) -> i1 {
    %0 = math.ceil %arg0 : f32
    %1 = arith.cmpf uno, %0, %0 : f32
    return %1 : i1
  }
}
