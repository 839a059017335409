// scopefuzz-format: 1
// scopefuzz-pipeline: flatten-memref
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::FloatType::getWidth, called from mlir::PatternApplicator::matchAndRewrite
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-on-main: fixed
// scopefuzz-title: A buffer of index
// scopefuzz-upstream: 204717
// scopefuzz-upstream-note: closed
// scopefuzz-twin: by the pattern MemRefRewritePattern<LoadOp>
// scopefuzz-twin: by the pattern MemRefRewritePattern<AllocOp>
// scopefuzz-twin: by the pattern MemRefRewritePattern<AllocaOp>
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(flatten-memref)' %s | FileCheck %s

// The compiler crashes in mlir::FloatType::getWidth, called from
// mlir::PatternApplicator::matchAndRewrite.

// CHECK: @main
module {
  func.func @main(%arg0: memref<2x1x2xindex>) {
    %c0 = arith.constant 0 : index
    memref.store %c0, %arg0[%c0, %c0, %c0] : memref<2x1x2xindex>
    return
  }
}
