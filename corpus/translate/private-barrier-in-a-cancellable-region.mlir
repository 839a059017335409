// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in llvm::Function::removeFromParent, called from llvm::OpenMPIRBuilder::finalize
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A loop with private_barrier in a parallel region that can be cancelled
// scopefuzz-upstream-note: 138436 is alike
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The translation crashes when it outlines the region. It succeeds without omp.cancel.

// CHECK: ModuleID
module {
  llvm.func @main(%arg0: i1, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(0 : i32) : i32
    omp.parallel {
      omp.cancel cancellation_construct_type(parallel) if(%arg0)
      omp.wsloop private(@private9 %arg1 -> %arg2 : !llvm.ptr) private_barrier {
        omp.loop_nest (%arg3) : i32 = (%0) to (%1) step (%0) {
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
  omp.private {type = firstprivate} @private9 : i32 copy {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg1 : !llvm.ptr)
  }
}
