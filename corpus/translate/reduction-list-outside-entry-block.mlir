// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from lowering (%.omp.reduction.red_list) is outside the entry block
// scopefuzz-other-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: Temporaries are allocated in omp.region.after_alloca, outside the entry block
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// %.omp.reduction.red_list is allocated in omp.region.after_alloca, and not in the entry block of
// the outlined function.

// CHECK-LABEL: define {{.*}}@__omp_offloading_{{[0-9a-zA-Z_]+}}..omp_par1(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca [1 x ptr], align
// CHECK: {{^[}]$}}
module attributes {llvm.data_layout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64", llvm.target_triple = "nvptx64-nvidia-cuda", omp.is_gpu = true, omp.is_target_device = true} {
  omp.declare_reduction @reduction3 : i32 init {
  ^bb0(%arg0: i32):
    omp.yield(%arg0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    omp.yield(%arg1 : i32)
  }
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target kernel_type(generic) map_entries(%0 -> %arg1 : !llvm.ptr) {
      %1 = llvm.mlir.constant(0 : i64) : i64
      %2 = llvm.mlir.constant(1 : i64) : i64
      %3 = llvm.mlir.constant(1 : i64) : i64
      omp.teams {
        omp.parallel {
          omp.distribute {
            omp.wsloop reduction(@reduction3 %arg1 -> %arg2 : !llvm.ptr) {
              omp.loop_nest (%arg3) : i64 = (%2) to (%1) inclusive step (%3) {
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
