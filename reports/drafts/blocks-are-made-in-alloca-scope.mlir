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
