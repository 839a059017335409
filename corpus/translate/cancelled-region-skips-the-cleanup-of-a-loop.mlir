// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: ownership
// scopefuzz-symptom: a leak
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A cancelled parallel region skips the cleanup of a worksharing loop in it
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | grep -oE '^define|alloca |@__kmpc_[a-z0-9_]+|@__tgt_[a-z0-9_]+|@free|@malloc' | paste -s -d ' ' | FileCheck %s

// The loop's closing barrier is a cancellation point. A thread that sees the cancellation there
// leaves the region before the cleanup of the reduction, which leaks its private copy.

// CHECK-NOT: @free define alloca alloca @__kmpc_fork_call define alloca alloca alloca alloca alloca alloca alloca @malloc @__kmpc_global_thread_num @__kmpc_for_static_init_4u @__kmpc_for_static_fini @__kmpc_global_thread_num @__kmpc_barrier @__kmpc_global_thread_num @__kmpc_reduce @__kmpc_end_reduce @__kmpc_global_thread_num @__kmpc_cancel_barrier @__kmpc_global_thread_num @__kmpc_cancel_barrier @free @__kmpc_global_thread_num @__kmpc_cancellationpoint @__kmpc_global_thread_num @__kmpc_cancel @malloc @__kmpc_for_static_init_4u @__kmpc_for_static_fini @__kmpc_global_thread_num @__kmpc_barrier define @__kmpc_reduce @__kmpc_end_reduce @__kmpc_cancel_barrier @__kmpc_cancellationpoint @__kmpc_cancel @__kmpc_fork_call{{$}}
module {
  llvm.func @free(!llvm.ptr)
  llvm.func @main(%arg0: !llvm.ptr, %arg1: i1) {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(1 : i32) : i32
    omp.parallel {
      omp.wsloop reduction(byref @reduction2 %arg0 -> %arg2 : !llvm.ptr) {
        omp.loop_nest (%arg3) : i32 = (%0) to (%1) step (%1) {
          omp.yield
        }
      }
      omp.cancel cancellation_construct_type(parallel) if(%arg1)
      omp.terminator
    }
    llvm.return
  }
  omp.declare_reduction @reduction2 : !llvm.ptr init {
  ^bb0(%arg0: !llvm.ptr):
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.call @malloc(%0) : (i64) -> !llvm.ptr
    omp.yield(%1 : !llvm.ptr)
  } combiner {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg0 : !llvm.ptr)
  } cleanup {
  ^bb0(%arg0: !llvm.ptr):
    llvm.call @free(%arg0) : (!llvm.ptr) -> ()
    omp.yield
  }
  llvm.func @malloc(i64) -> !llvm.ptr
}
