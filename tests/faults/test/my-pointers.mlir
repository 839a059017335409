// RUN: mlir-opt %s --pass-pipeline="builtin.module(my-pointers)" | FileCheck %s

// CHECK-LABEL: llvm.func @forward
// CHECK-NOT: llvm.load
// CHECK: llvm.return %arg0
llvm.func @forward(%x: i32, %p: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.store %one, %p : i32, !llvm.ptr
  %v = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %v : i32
}
