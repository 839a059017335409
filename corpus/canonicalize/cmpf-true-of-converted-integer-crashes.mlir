// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: cmpf true or false of a converted integer
// scopefuzz-upstream-note: fixed only in the newer iree-opt
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The compiler crashes.

// CHECK: @f1
module {
  func.func @f1(%arg0: i64) {
    %0 = arith.uitofp %arg0 : i64 to f64
    %cst = arith.constant 0.000000e+00 : f64
    %1 = arith.cmpf true, %0, %cst : f64
    %2 = arith.select %1, %0, %0 : f64
    llvm.unreachable
  }
}
