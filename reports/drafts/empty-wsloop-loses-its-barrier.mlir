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
