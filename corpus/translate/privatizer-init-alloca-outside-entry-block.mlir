// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from the init region of a privatizer is outside the entry block
// scopefuzz-fails-on: 21
// scopefuzz-passes-on: 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 171597
// scopefuzz-on-main: fixed
// scopefuzz-title: Allocas of a privatizer's init region stay behind its branches
// scopefuzz-upstream-note: merged
// XFAIL: mlir-21
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// '%1 = alloca i1, align 1', from the init region of a privatizer, stands in block omp.private.init
// of @main..omp_par and not in its entry block.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i1, align
// CHECK: {{^[}]$}}
module {
  omp.private {type = private} @private0 : i32 init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.alloca %0 x i1 : (i32) -> !llvm.ptr
    omp.yield(%arg1 : !llvm.ptr)
  }
  llvm.func @main(%arg0: !llvm.ptr) {
    omp.parallel private(@private0 %arg0 -> %arg1 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}
