// RUN: mlir-opt '--pass-pipeline=builtin.module(inline)' %s | FileCheck %s

// This must not crash. The failure: SIGSEGV in mlir::Operation::fold, called from
// mlir::applyPatternsGreedily

// CHECK: @main
module {
  func.func @main() {
    %0 = llvm.call @f0() : () -> i16
    llvm.call @observe_i16(%0) : (i16) -> ()
    return
  }
  llvm.func @f0() -> i16 {
    llvm.unreachable
  }
  llvm.func @observe_i16(i16)
}
