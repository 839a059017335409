// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from the body of omp.teams is outside the entry block
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: Allocas of regions are left outside the entry block
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// '%0 = alloca i32, i64 1, align 4', from the body of omp.teams, stands in block omp.teams.region
// of @main..omp_par and not in its entry block.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, i64 1, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main() {
    omp.teams {
      %0 = llvm.mlir.constant(1 : i64) : i64
      %1 = llvm.alloca %0 x i32 : (i64) -> !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
