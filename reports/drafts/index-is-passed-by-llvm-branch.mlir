// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// The output is invalid: 'llvm.cond_br' op operand #1 must be variadic of LLVM dialect-compatible
// type, but got 'index'.

// CHECK: @main
func.func @main(%arg0: i1, %arg1: index, %arg2: index) -> index {
  %alloca = memref.alloca() : memref<index>
  memref.store %arg1, %alloca[] : memref<index>
  llvm.cond_br %arg0, ^bb1, ^bb2
^bb1:
  memref.store %arg2, %alloca[] : memref<index>
  cf.br ^bb2
^bb2:
  %0 = memref.load %alloca[] : memref<index>
  return %0 : index
}
