// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The compiler crashes in llvm::Function::removeFromParent, called from
// llvm::OpenMPIRBuilder::finalize.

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
