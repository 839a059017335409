// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from the body of omp.parallel is outside the entry block
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: Allocas of regions are left outside the entry block
// scopefuzz-upstream-note: 174314 moves only single ones of omp.parallel
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// '%1 = alloca i8, i32 2, align 1', from the body of omp.parallel, stands in block omp.par.region1
// of @main..omp_par and not in its entry block.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i8, i32 2, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main() {
    omp.parallel {
      %0 = llvm.mlir.constant(2 : i32) : i32
      %1 = llvm.alloca %0 x i8 : (i32) -> !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
