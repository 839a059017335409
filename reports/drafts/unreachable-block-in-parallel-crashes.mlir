// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The region of the omp.parallel has a block that nothing branches to, and which branches into the
// others. Translation crashes when the region is outlined.

// CHECK: ModuleID
module {
  llvm.func @main() {
    omp.parallel {
      llvm.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb2
      omp.terminator
    ^bb2:  // no predecessors
      llvm.br ^bb1
    }
    llvm.return
  }
}
