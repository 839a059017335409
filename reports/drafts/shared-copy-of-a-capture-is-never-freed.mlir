// RUN: mlir-translate --mlir-to-llvmir %s > %t
// RUN: awk '/call.*@__kmpc_alloc_shared/ { n++ } /call.*@__kmpc_free_shared/ { n-- } END { print n + 0 }' %t | FileCheck %s --match-full-lines

// @main calls __kmpc_alloc_shared for a value that the parallel region captures, and has no
// __kmpc_free_shared for it. The command counts the allocations that are not freed, which must be
// 0.

// CHECK: 0
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main(%arg0: i32) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.parallel {
      %0 = llvm.and %arg0, %arg0 : i32
      omp.terminator
    }
    llvm.return
  }
}
