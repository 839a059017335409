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
