// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// Promotion adds an argument to a block and later removes it again. The branch in ^bb3, which
// nothing reaches, never got an operand for it, and loses one of its own.

// CHECK: @main
module {
  func.func @main() {
    %false = arith.constant false
    %c1_i64 = arith.constant 1 : i64
    cf.br ^bb2(%c1_i64 : i64)
  ^bb1(%0: i64):
    %alloca = memref.alloca() : memref<i64>
    memref.store %c1_i64, %alloca[] : memref<i64>
    cf.br ^bb1(%c1_i64 : i64)
  ^bb2(%1: i64):
    cf.cond_br %false, ^bb1(%c1_i64 : i64), ^bb4
  ^bb3(%2: f32, %3: i64):
    cf.cond_br %false, ^bb1(%c1_i64 : i64), ^bb2(%c1_i64 : i64)
  ^bb4:
    return
  }
}
