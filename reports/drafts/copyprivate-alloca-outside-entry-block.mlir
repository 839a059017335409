// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The flag that tells which thread ran omp.single is allocated where the construct stands, and not
// in the entry block of @main..omp_par. Inside a loop it takes more stack in each iteration, until
// the stack overflows.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module {
  llvm.func @copy_i64(!llvm.ptr, !llvm.ptr)
  llvm.func @main(%arg0: !llvm.ptr, %arg1: i1) {
    omp.parallel {
      llvm.cond_br %arg1, ^bb2, ^bb1
    ^bb1:
      omp.single copyprivate(%arg0 -> @copy_i64 : !llvm.ptr) {
        omp.terminator
      }
      llvm.br ^bb2
    ^bb2:
      omp.terminator
    }
    llvm.return
  }
}
