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
