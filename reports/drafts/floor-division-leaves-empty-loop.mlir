// RUN: mlir-opt '--pass-pipeline=builtin.module(loop-invariant-code-motion)' %s > %t
// RUN: not FileCheck %s --check-prefix=WRONG < %t

// The output must not be the one below, where, for @main(), interpreted, it has undefined
// behaviour: division by zero at 'arith.floordivsi' in @main

// WRONG: module {
// WRONG: func.func @main() {
// WRONG: %c0_i32 = arith.constant 0 : i32
// WRONG: %c0 = arith.constant 0 : index
// WRONG: %c3 = arith.constant 3 : index
// WRONG: %0 = arith.floordivsi %c0_i32, %c0_i32 : i32
// WRONG: scf.for %arg0 = %c0 to %c0 step %c3 {
// WRONG: }
// WRONG: return
// WRONG: }
// WRONG: }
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
