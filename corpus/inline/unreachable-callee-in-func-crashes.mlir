// scopefuzz-format: 1
// scopefuzz-pipeline: inline
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::Operation::fold, called from mlir::applyPatternsGreedily
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A callee that is only llvm.unreachable, in a func.func
// scopefuzz-twin: crash in mlir::LLVM::isLoadableType, called from mlir::LLVM::StoreOp::verifyInvariantsImpl, with llvm.unreachable
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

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
