// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The temporary %x.new.val is allocated in omp.region.after_alloca, and not in the entry block of
// @main..omp_par.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(1 : i32) : i32
    omp.task {
      %2 = llvm.mlir.constant(3 : i32) : i32
      omp.simd {
        omp.loop_nest (%arg1) : i32 = (%0) to (%2) inclusive step (%1) {
          omp.yield
        }
      }
      omp.atomic.update %arg0 : !llvm.ptr {
      ^bb0(%arg1: i32):
        omp.yield(%0 : i32)
      }
      omp.terminator
    }
    llvm.return
  }
}
