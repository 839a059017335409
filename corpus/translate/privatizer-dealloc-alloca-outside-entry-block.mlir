// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from the dealloc region of a privatizer is outside the entry block
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: Allocas of regions are left outside the entry block
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// '%1 = alloca i64, i64 2, align 8, addrspace(5)', from the dealloc region of a privatizer, stands
// in block .fini of @main..omp_par and not in its entry block.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i64, i64 2, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main(%arg0: !llvm.ptr) {
    omp.parallel private(@private0 %arg0 -> %arg1 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
  omp.private {type = private} @private0 : i16 dealloc {
  ^bb0(%arg0: !llvm.ptr):
    %0 = llvm.mlir.constant(2 : i64) : i64
    %1 = llvm.alloca %0 x i64 : (i64) -> !llvm.ptr<5>
    omp.yield
  }
}
