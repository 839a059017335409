// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// This must not crash. The failure: SIGSEGV in llvm::TargetFolder::FoldCmp, called from
// llvm::IRBuilderBase::CreateICmp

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
