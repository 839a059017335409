// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The failure: '%p.lastiter = alloca i32, align 4', from lowering (%p.lastiter), stands in block
// distribute.alloca of @main..omp_par and not in its entry block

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
