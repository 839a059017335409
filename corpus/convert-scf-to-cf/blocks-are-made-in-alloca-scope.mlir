// scopefuzz-format: 1
// scopefuzz-pipeline: convert-scf-to-cf
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: a region that takes one block has several
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-cf)' %s | FileCheck %s

// This must give valid IR. The failure: 'memref.alloca_scope' op expects region #0 to have 0 or 1
// blocks

// CHECK: @main
module {
  llvm.func @main() {
    memref.alloca_scope  {
      scf.execute_region {
        scf.yield
      }
    }
    llvm.return
  }
}
