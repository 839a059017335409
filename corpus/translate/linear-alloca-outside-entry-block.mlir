// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from lowering (%.linear_var) is outside the entry block
// scopefuzz-other-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The copies of a linear variable are allocated outside the entry block
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// %.linear_var is allocated where the loop stands, and not in the entry block of @main.

// CHECK-LABEL: define {{.*}}@main(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main(%arg0: i64, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i32) : i32
    omp.simd linear(%arg1 : !llvm.ptr = %0 : i32) {
      omp.loop_nest (%arg2) : i64 = (%arg0) to (%arg0) inclusive step (%arg0) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    llvm.return
  }
}
