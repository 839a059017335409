// RUN: mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm)' %s | FileCheck %s

// The scope is lowered to blocks, and its result is passed on by llvm.br. The result keeps the type
// index, which that op does not take.

// CHECK: @f0
module {
  func.func @f0() {
    %c0 = arith.constant 0 : index
    %0 = memref.alloca_scope  -> (index) {
      memref.alloca_scope.return %c0 : index
    }
    return
  }
}
