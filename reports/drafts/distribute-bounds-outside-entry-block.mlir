// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// %p.lastiter and the bounds of omp.distribute are allocated in distribute.alloca, and not in the
// entry block of @main..omp_par. Inside a loop, they take more stack in each iteration.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main() {
    %0 = llvm.mlir.constant(0 : i64) : i64
    omp.teams {
      %1 = llvm.mlir.constant(1 : i64) : i64
      omp.distribute {
        omp.loop_nest (%arg0) : i64 = (%0) to (%0) step (%1) {
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
}
