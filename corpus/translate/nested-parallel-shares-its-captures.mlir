// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: a race
// scopefuzz-passes-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: On a GPU, the shared copy of a captured value is freed outside its region, or never
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// Each thread of the outer region allocates a copy of the captured value for the inner one. It is
// freed after the outer region, so all threads write their pointer to one place, to be read there.

// CHECK: define {{.*}}@main(
// CHECK-NOT: %gep_reload_
// CHECK: ret void
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main(%arg0: i64) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.parallel {
      omp.parallel {
        %0 = llvm.trunc %arg0 : i64 to i8
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
