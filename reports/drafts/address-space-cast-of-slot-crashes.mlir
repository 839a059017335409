// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s | FileCheck %s

// The getelementptr reaches the array through an llvm.addrspacecast. The pass takes the slot for
// one that it can split, and crashes when it rewires that access.

// CHECK: @main
module {
  func.func @main() {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<2 x i1> : (i64) -> !llvm.ptr<5>
    %1 = llvm.addrspacecast %0 : !llvm.ptr<5> to !llvm.ptr
    %2 = llvm.getelementptr %1[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i1>
    return
  }
}
