// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from the body of omp.target is outside the entry block
// scopefuzz-upstream: none
// scopefuzz-title: Allocas of regions are left outside the entry block
// scopefuzz-on-main: fails
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// '%0 = alloca i32, align 4', from the body of omp.target, stands in block omp.target of
// @__omp_offloading_1_117be_main_l3 and not in its entry block.

// CHECK-LABEL: define {{.*}}@__omp_offloading_{{[0-9a-zA-Z_]+}}(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main() {
    omp.target kernel_type(generic) {
      %0 = llvm.mlir.constant(1 : i32) : i32
      %1 = llvm.alloca %0 x i32 : (i32) -> !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
