// scopefuzz-format: 1
// scopefuzz-pipeline: lift-cf-to-scf
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::PassNameCLParser::~PassNameCLParser, called from llvm::llvm_shutdown
// scopefuzz-fails-on: 19 22
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: 120883
// scopefuzz-on-main: fixed
// scopefuzz-title: A branch of the llvm dialect corrupts the heap
// scopefuzz-upstream-note: fix 184103 merged
// XFAIL: mlir-19, mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: not mlir-opt '--pass-pipeline=builtin.module(lift-cf-to-scf)' %s 2>&1 | FileCheck %s

// This must be refused, as 24.0.0 does. SIGABRT in mlir::PassNameCLParser::~PassNameCLParser,
// called from llvm::llvm_shutdown.

// CHECK: error: 'llvm.cond_br' op cannot convert unknown control flow op to structured control flow
// CHECK-NOT: Stack dump
module {
  func.func private @f1(i64, i64)
  func.func @main(%arg0: i1) {
    %c1_i64 = arith.constant 1 : i64
    llvm.cond_br %arg0, ^bb1, ^bb2
  ^bb1:
    return
  ^bb2:
    return
  }
}
