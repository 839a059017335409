// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: expected three operations in atomic.capture region (one terminator, and two atomic ops)
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 20
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The ops of an unreachable omp.atomic.capture are erased
// scopefuzz-twin: with uncalled function
// scopefuzz-twin: with constant condition
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The capture stands in a block that nothing reaches. The pass erases the atomic ops inside it, and
// keeps the omp.atomic.capture, which must hold two.

// CHECK: @f0
module {
  llvm.func @f0(%arg0: !llvm.ptr, %arg1: !llvm.ptr) {
    omp.parallel {
      omp.terminator
    ^bb1:
      omp.atomic.capture {
        omp.atomic.read %arg0 = %arg1 : !llvm.ptr, !llvm.ptr, i64
        omp.atomic.update %arg1 : !llvm.ptr {
        ^bb0(%arg2: i64):
          %0 = llvm.mlir.constant(0 : i64) : i64
          omp.yield(%0 : i64)
        }
      }
      llvm.br ^bb1
    }
    llvm.return
  }
}
