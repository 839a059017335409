// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in llvm::OpenMPIRBuilder::calculateCanonicalLoopTripCount, called from mlir::LLVM::ModuleTranslation::convertOperation
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 176469
// scopefuzz-title: A target with teams and distribute, and no host_eval
// scopefuzz-on-main: fixed
// scopefuzz-upstream-note: merged; main's verifier rejects such input
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// UNSUPPORTED: mlir-24
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The compiler crashes in llvm::OpenMPIRBuilder::calculateCanonicalLoopTripCount, called from
// mlir::LLVM::ModuleTranslation::convertOperation.

// CHECK: ModuleID
module {
  llvm.func @main() {
    omp.target {
      omp.teams {
        %0 = llvm.mlir.constant(4 : i32) : i32
        %1 = llvm.mlir.constant(0 : i32) : i32
        %2 = llvm.mlir.constant(2 : i32) : i32
        omp.distribute {
          omp.loop_nest (%arg0) : i32 = (%1) to (%0) step (%2) {
            omp.yield
          }
        }
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
