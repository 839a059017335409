// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in llvm::TargetFolder::FoldCmp, called from llvm::IRBuilderBase::CreateICmp
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An unreachable block uses a value of a later one
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// In blocks that nothing reaches, the verifier lets ^bb1 use a value of ^bb2. Translation takes
// ^bb1 first, and has no LLVM value for that operand yet.

// CHECK: ModuleID
module {
  llvm.func @f1() {
    %0 = llvm.mlir.constant(0 : i32) : i32
    llvm.return
  ^bb1:
    %1 = llvm.icmp "sge" %2, %0 : i32
    llvm.return
  ^bb2:
    %2 = llvm.mlir.constant(0 : i32) : i32
    llvm.return
  }
}
