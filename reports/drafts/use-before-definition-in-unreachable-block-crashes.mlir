// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The compiler crashes in mlir::LLVM::ModuleTranslation::convertOperation, called from
// mlir::LLVM::ModuleTranslation::convertBlockImpl.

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
