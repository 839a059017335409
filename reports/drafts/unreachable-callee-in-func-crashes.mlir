// RUN: mlir-opt '--pass-pipeline=builtin.module(inline)' %s | FileCheck %s

// The compiler crashes in mlir::Operation::fold, called from mlir::applyPatternsGreedily.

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
