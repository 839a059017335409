// scopefuzz-format: 1
// scopefuzz-pipeline: mem2reg
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: 193708
// scopefuzz-on-main: fixed
// scopefuzz-title: A default value does not dominate the loop's entry
// scopefuzz-upstream-note: merged
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// The output is invalid: operand #0 of 'cf.br' in ^bb0 of @main is 'ub.poison' in ^bb1 of @main,
// which does not dominate it.

// CHECK: @main
module {
  func.func @main() {
    %c1_i32 = arith.constant 1 : i32
    cf.br ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb1
    %alloca = memref.alloca() : memref<i32>
    %0 = memref.load %alloca[] : memref<i32>
    memref.store %c1_i32, %alloca[] : memref<i32>
    cf.br ^bb1
  }
}
