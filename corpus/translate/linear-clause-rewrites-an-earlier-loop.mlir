// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: Instruction does not dominate all uses!
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A linear clause rewrites an earlier loop of the same cycle
// scopefuzz-upstream-note: 194623 may be the fix
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// This must give valid IR. The failure: Instruction does not dominate all uses!

// CHECK: ModuleID
module {
  llvm.func @main(%arg0: i32, %arg1: i1, %arg2: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i64) : i64
    omp.parallel {
      llvm.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb2
      llvm.cond_br %arg1, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      omp.wsloop {
        omp.loop_nest (%arg3) : i32 = (%arg0) to (%arg0) step (%arg0) {
          llvm.store %arg0, %arg2 : i32, !llvm.ptr
          omp.yield
        }
      }
      %1 = llvm.mlir.constant(1 : i64) : i64
      omp.wsloop linear(%arg2 = %arg0 : !llvm.ptr) {
        omp.loop_nest (%arg3) : i64 = (%0) to (%0) inclusive step (%1) {
          omp.yield
        }
      } {linear_var_types = [i32]}
      llvm.br ^bb1
    ^bb3:  // pred: ^bb1
      omp.terminator
    }
    llvm.return
  }
}
