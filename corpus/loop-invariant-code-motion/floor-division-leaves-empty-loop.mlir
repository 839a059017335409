// scopefuzz-format: 1
// scopefuzz-pipeline: loop-invariant-code-motion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: division by zero
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A floor division leaves a loop that never runs
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(loop-invariant-code-motion)' %s | FileCheck %s

// The failure: for @main(), interpreted, it has undefined behaviour: division by zero at
// 'arith.floordivsi' in @main

// CHECK: @main
// CHECK-NOT: arith.floordivsi
// CHECK: scf.for
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    scf.for %arg0 = %c0 to %c0 step %c3 {
      %0 = arith.floordivsi %c0_i32, %c0_i32 : i32
    }
    return
  }
}
