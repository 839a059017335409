// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::Operation::create, called from mlir::OpBuilder::create
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17 19 20
// scopefuzz-on-main: fails
// scopefuzz-upstream: 206920
// scopefuzz-title: Operands in an uncalled function become null
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The compiler crashes in mlir::Operation::create, called from mlir::OpBuilder::create.

// CHECK: @main
module {
  func.func @main(%arg0: i1) {
    %c0_i32 = arith.constant 0 : i32
    %0:2 = call @f0(%c0_i32, %arg0) : (i32, i1) -> (i1, f32)
    return
  }
  func.func private @f1(%arg0: i32, %arg1: i1) {
    %0:2 = call @f0(%arg0, %arg1) : (i32, i1) -> (i1, f32)
    return
  }
  func.func private @f0(%arg0: i32, %arg1: i1) -> (i1, f32) {
    %cst = arith.constant 0.000000e+00 : f32
    %alloca = memref.alloca() : memref<i32>
    memref.store %arg0, %alloca[] : memref<i32>
    return %arg1, %cst : i1, f32
  }
}
