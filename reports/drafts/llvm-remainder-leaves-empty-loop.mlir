// RUN: mlir-opt '--pass-pipeline=builtin.module(loop-invariant-code-motion)' %s > %t
// RUN: not FileCheck %s --check-prefix=WRONG < %t

// The output must not be the one below, where, for @main(-2147483647, 0), interpreted, it has
// undefined behaviour: division by zero at 'llvm.urem' in @main

// WRONG: module {
// WRONG: llvm.func @main(%arg0: i32, %arg1: i32) {
// WRONG: %false = arith.constant false
// WRONG: %0 = llvm.urem %arg0, %arg1 : i32
// WRONG: %1 = scf.while (%arg2 = %arg1, %arg3 = %arg0) : (i32, i32) -> i32 {
// WRONG: scf.condition(%false) %arg1 : i32
// WRONG: } do {
// WRONG: ^bb0(%arg2: i32):
// WRONG: scf.yield %arg1, %arg1 : i32, i32
// WRONG: }
// WRONG: llvm.return
// WRONG: }
// WRONG: }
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
