// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from lowering (%.omp.reduction.red_list) is outside the entry block
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-title: Temporaries are allocated in omp.region.after_alloca, outside the entry block
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// Expected: '%.omp.reduction.red_list = alloca [1 x ptr], align 8, addrspace(5)' stands in the
// entry block of @__omp_offloading_1_4959d_main_l16..omp_par.1. '%.omp.reduction.red_list = alloca
// [1 x ptr], align 8, addrspace(5)', from lowering (%.omp.reduction.red_list), stands in block
// omp.region.after_alloca5 of @__omp_offloading_1_4959d_main_l16..omp_par.1 and not in its entry
// block.

// CHECK-LABEL: define {{.*}}@__omp_offloading_{{[0-9a-zA-Z_]+}}..omp_par.1(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca [1 x ptr], align
// CHECK: {{^[}]$}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  omp.declare_reduction @reduction3 : i32 init {
  ^bb0(%arg0: i32):
    omp.yield(%arg0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    omp.yield(%arg1 : i32)
  }
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%0 -> %arg1 : !llvm.ptr) {
      %1 = llvm.mlir.constant(0 : i64) : i64
      %2 = llvm.mlir.constant(0 : i64) : i64
      %3 = llvm.mlir.constant(1 : i64) : i64
      omp.teams {
        omp.parallel {
          omp.distribute {
            omp.wsloop reduction(@reduction3 %arg1 -> %arg2 : !llvm.ptr) {
              omp.loop_nest (%arg3) : i64 = (%2) to (%1) step (%3) {
                omp.yield
              }
            } {omp.composite}
          } {omp.composite}
          omp.terminator
        } {omp.composite}
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
