// scopefuzz-format: 1
// scopefuzz-pipeline: mem2reg
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: a branch of llvm: operand #N must be variadic of LLVM dialect-compatible type, but got _
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: none
// scopefuzz-title: An index is passed by llvm.br
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// This must give valid IR. The failure: 'llvm.cond_br' op operand #1 must be variadic of LLVM
// dialect-compatible type, but got 'index'

// CHECK: @main
module {
  llvm.func @main() {
    %alloca = memref.alloca() : memref<index>
    %false = arith.constant false
    llvm.cond_br %false, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %c0 = arith.constant 0 : index
    memref.store %c0, %alloca[] : memref<index>
    cf.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    %0 = memref.load %alloca[] : memref<index>
    llvm.return
  }
}
