// scopefuzz-format: 1
// scopefuzz-pipeline: loop-invariant-code-motion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: division by zero
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A remainder of the llvm dialect leaves a loop that never runs
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(loop-invariant-code-motion)' %s | FileCheck %s

// The failure: for @main(-2147483647, 0), interpreted, it has undefined behaviour: division by zero
// at 'llvm.urem' in @main

// CHECK: @main
// CHECK-NOT: llvm.urem
// CHECK: scf.while
module {
  llvm.func @main(%arg0: i32, %arg1: i32) {
    %0 = scf.while (%arg2 = %arg1, %arg3 = %arg0) : (i32, i32) -> i32 {
      %false = arith.constant false
      scf.condition(%false) %arg1 : i32
    } do {
    ^bb0(%arg2: i32):
      %1 = llvm.urem %arg0, %arg1 : i32
      scf.yield %arg1, %arg1 : i32, i32
    }
    llvm.return
  }
}
