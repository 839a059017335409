// RUN: mlir-opt '--pass-pipeline=builtin.module(inline)' %s | FileCheck %s

// The callee is one block that ends in llvm.unreachable, so inlining has no value for the result of
// the call. The call is erased while that result is still in use.

// CHECK: @main
module {
  func.func @main() {
    %0 = llvm.call @f0() : () -> i16
    llvm.call @observe(%0) : (i16) -> ()
    return
  }
  llvm.func @f0() -> i16 {
    llvm.unreachable
  }
  llvm.func @observe(i16)
}
