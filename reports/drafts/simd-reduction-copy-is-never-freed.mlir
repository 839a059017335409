// RUN: mlir-translate --mlir-to-llvmir %s > %t
// RUN: awk '/call.*@__kmpc_alloc_shared/ { n++ } /call.*@__kmpc_free_shared/ { n-- } END { print n + 0 }' %t | FileCheck %s --match-full-lines

// The private copy of the simd reduction comes from __kmpc_alloc_shared, and no __kmpc_free_shared
// follows. The command counts the allocations that are not freed, which must be 0.

// CHECK: 0
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  omp.declare_reduction @reduction1 : i64 init {
  ^bb0(%arg0: i64):
    %0 = llvm.mlir.constant(0 : i64) : i64
    omp.yield(%0 : i64)
  } combiner {
  ^bb0(%arg0: i64, %arg1: i64):
    %0 = llvm.mlir.constant(0 : i64) : i64
    omp.yield(%0 : i64)
  }
  llvm.func @main(%arg0: !llvm.ptr) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(1 : i32) : i32
    omp.simd reduction(@reduction1 %arg0 -> %arg1 : !llvm.ptr) {
      omp.loop_nest (%arg2) : i32 = (%0) to (%0) step (%1) {
        omp.yield
      }
    }
    llvm.return
  }
}
