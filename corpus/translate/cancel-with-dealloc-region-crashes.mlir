// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in llvm::Instruction::getNumSuccessors, called from llvm::CodeExtractor::emitFunctionBody
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A cancelled parallel region with a privatizer that has a dealloc region
// scopefuzz-twin: with omp.cancel, omp.parallel reduction
// scopefuzz-twin: crash in llvm::OpenMPIRBuilder::applySimd, called from mlir::LLVM::ModuleTranslation::convertOperation, with omp.parallel private
// scopefuzz-twin: crash in llvm::OpenMPIRBuilder::applySimd, called from mlir::LLVM::ModuleTranslation::convertOperation, with omp.cancel, omp.simd
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The compiler crashes in llvm::Instruction::getNumSuccessors, called from
// llvm::CodeExtractor::emitFunctionBody.

// CHECK: ModuleID
module {
  llvm.func @main(%arg0: !llvm.ptr) {
    omp.parallel private(@private1 %arg0 -> %arg1 : !llvm.ptr) {
      omp.cancel cancellation_construct_type(parallel)
      omp.terminator
    }
    llvm.return
  }
  omp.private {type = private} @private1 : i32 dealloc {
  ^bb0(%arg0: !llvm.ptr):
    omp.yield
  }
}
