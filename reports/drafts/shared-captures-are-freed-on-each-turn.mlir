// RUN: mlir-translate --mlir-to-llvmir %s > %t
// RUN: awk '/^define/ { n = 0 } /call.*@__kmpc_alloc_shared/ { n++ } /call.*@__kmpc_free_shared/ { n-- } /^}/ && n < 0 { bad++ } END { print bad + 0 }' %t | FileCheck %s --match-full-lines

// The captures of omp.parallel are allocated once, before the loop, and freed by the outlined body
// on each iteration. No function may free more shared memory than it allocates.

// CHECK: 0
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main(%arg0: !llvm.ptr, %arg1: i32) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(1 : i32) : i32
    omp.wsloop {
      omp.loop_nest (%arg2) : i32 = (%0) to (%arg1) step (%1) {
        omp.parallel {
          %2 = llvm.load %arg0 : !llvm.ptr -> i32
          omp.terminator
        }
        omp.yield
      }
    }
    llvm.return
  }
}
