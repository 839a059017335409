// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from the combiner region of a reduction is outside the entry block
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: Allocas of regions are left outside the entry block
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// '%3 = alloca i16, align 2', from the combiner region of a reduction, stands in block
// reduce.switch.nonatomic of @main..omp_par and not in its entry block.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i16, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main(%arg0: !llvm.ptr) {
    omp.parallel reduction(@reduction1 %arg0 -> %arg1 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
  omp.declare_reduction @reduction1 : i64 init {
  ^bb0(%arg0: i64):
    %0 = llvm.mlir.constant(0 : i64) : i64
    omp.yield(%0 : i64)
  } combiner {
  ^bb0(%arg0: i64, %arg1: i64):
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.alloca %0 x i16 : (i32) -> !llvm.ptr
    %2 = llvm.mlir.constant(0 : i64) : i64
    omp.yield(%2 : i64)
  }
}
