// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: a race
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-on-main: fails
// scopefuzz-title: On a GPU, no barrier follows a wsloop
// scopefuzz-upstream: 224040
// scopefuzz-upstream-note: an open fix
// scopefuzz-twin: with device code, omp.wsloop
// scopefuzz-twin: a wrong value, with device code, omp.single, omp.wsloop
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// A wsloop without nowait ends with a barrier, which orders the atomic update before the load.

// CHECK: call void @__kmpc_for_static_loop
// CHECK: call {{.*}}@__kmpc_barrier
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main(%arg0: !llvm.ptr) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(0 : i32) : i32
    omp.parallel {
      omp.atomic.update memory_order(relaxed) %arg0 : !llvm.ptr {
      ^bb0(%arg1: i32):
        omp.yield(%0 : i32)
      }
      omp.wsloop {
        omp.loop_nest (%arg1) : i32 = (%1) to (%0) step (%0) {
          omp.yield
        }
      }
      %2 = llvm.load volatile %arg0 : !llvm.ptr -> i32
      omp.terminator
    }
    llvm.return
  }
}
