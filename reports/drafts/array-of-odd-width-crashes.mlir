// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s | FileCheck %s

// The getelementptr gives the address just past an array of i24, which is valid. The pass crashes
// when it looks for the element at that offset.

// CHECK: @main
llvm.func @main() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  %1 = llvm.alloca %0 x !llvm.array<2 x i24> : (i32) -> !llvm.ptr
  %2 = llvm.getelementptr %1[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i24>
  llvm.return
}
