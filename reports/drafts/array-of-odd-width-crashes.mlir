// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s | FileCheck %s

// The compiler crashes in mlir::DataLayout::getTypeSize, called from mlir::LLVM::GEPOp::canRewire.

// CHECK: @main
llvm.func @main() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  %1 = llvm.alloca %0 x !llvm.array<2 x i24> : (i32) -> !llvm.ptr
  %2 = llvm.getelementptr %1[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i24>
  llvm.return
}
