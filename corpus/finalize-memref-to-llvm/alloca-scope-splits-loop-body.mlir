// scopefuzz-format: 1
// scopefuzz-pipeline: finalize-memref-to-llvm
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: a region that takes one block has several
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm)' %s | FileCheck %s

// This must give valid IR. The failure: 'scf.for' op expects region #0 to have 0 or 1 blocks

// CHECK: @f1
module {
  llvm.func @f1(%arg0: i64) {
    scf.for %arg1 = %arg0 to %arg0 step %arg0  : i64 {
      memref.alloca_scope  {
      }
    }
    llvm.return
  }
}
