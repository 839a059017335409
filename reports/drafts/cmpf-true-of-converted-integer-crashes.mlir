// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// This must not crash. The failure: SIGSEGV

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
