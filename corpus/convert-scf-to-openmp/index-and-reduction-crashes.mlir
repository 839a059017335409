// scopefuzz-format: 1
// scopefuzz-pipeline: convert-scf-to-openmp
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::FloatType::getWidth, called from mlir::PatternApplicator::matchAndRewrite
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 61342
// scopefuzz-on-main: fixed
// scopefuzz-title: An index reduction gives an invalid constant, or crashes
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: not mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp)' %s 2>&1 | FileCheck %s

// This must be refused, as 24.0.0 does. SIGSEGV in mlir::FloatType::getWidth, called from
// mlir::PatternApplicator::matchAndRewrite.

// CHECK: error: unconverted operation found
// CHECK-NOT: Stack dump
module {
  llvm.func @f1(%arg0: i64) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %0:2 = scf.parallel (%arg1) = (%c0) to (%c4) step (%c1) init (%c0, %arg0) -> (index, i64) {
      scf.reduce(%c0, %arg0 : index, i64) {
      ^bb0(%arg2: index, %arg3: index):
        %1 = arith.andi %arg2, %arg3 : index
        scf.reduce.return %1 : index
      }, {
      ^bb0(%arg2: i64, %arg3: i64):
        scf.reduce.return %arg0 : i64
      }
    }
    llvm.return
  }
}
