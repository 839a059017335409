// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// The slot holds an index, and its value becomes an argument of ^bb2. One branch to that block is
// an llvm.cond_br, which cannot pass an index.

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
