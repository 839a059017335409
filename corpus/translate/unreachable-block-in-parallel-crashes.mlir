// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in llvm::Function::removeFromParent, called from llvm::OpenMPIRBuilder::finalize
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An unreachable block in omp.parallel
// scopefuzz-twin: a race, with omp.parallel, unreachable block
// scopefuzz-twin: a race, with omp.distribute, unreachable block
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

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
