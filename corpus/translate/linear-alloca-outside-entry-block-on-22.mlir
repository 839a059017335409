// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from lowering (%.linear_var) is outside the entry block
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The copies of a linear variable are allocated outside the entry block
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// %.linear_var is allocated where the loop stands, and not in the entry block of @main. Inside
// another loop it takes more stack in each iteration, until the stack overflows.

// CHECK-LABEL: define {{.*}}@main(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main(%arg0: i32, %arg1: !llvm.ptr) {
    omp.simd linear(%arg1 = %arg0 : !llvm.ptr) {
      omp.loop_nest (%arg2) : i32 = (%arg0) to (%arg0) inclusive step (%arg0) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    llvm.return
  }
}
