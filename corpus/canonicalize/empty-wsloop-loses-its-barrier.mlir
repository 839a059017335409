// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: threads share an alloca
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-on-main: fails
// scopefuzz-title: An empty wsloop is erased with its barrier
// scopefuzz-upstream: none
// scopefuzz-twin: with omp.wsloop
// scopefuzz-twin: cse: with omp.wsloop
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// A wsloop without nowait ends with a barrier, which orders the write before the read. Either the
// loop or a barrier must stay.

// CHECK-LABEL: @main
// CHECK: omp.atomic.
// CHECK: {{omp.wsloop|omp.barrier}}
// CHECK: llvm.load
module {
  llvm.func @main() {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(0 : i32) : i32
    %2 = llvm.mlir.constant(1 : i32) : i32
    %3 = llvm.alloca %2 x i32 : (i32) -> !llvm.ptr
    omp.parallel {
      %4 = llvm.mlir.constant(1 : i64) : i64
      omp.atomic.update %3 : !llvm.ptr {
      ^bb0(%arg0: i32):
        omp.yield(%1 : i32)
      }
      omp.wsloop {
        omp.loop_nest (%arg0) : i64 = (%0) to (%0) inclusive step (%4) {
          omp.yield
        }
      }
      %5 = llvm.load volatile %3 : !llvm.ptr -> i32
      omp.terminator
    }
    llvm.return
  }
}
