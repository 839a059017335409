// scopefuzz-format: 1
// scopefuzz-pipeline: sroa
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::DataLayout::getTypeSize, called from mlir::LLVM::GEPOp::canRewire
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The elements of an array of i24 are taken to be 3 bytes apart
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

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
