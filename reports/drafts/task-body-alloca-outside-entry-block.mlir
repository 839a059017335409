// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// An alloca at the start of the body of omp.task stays in omp.task.region, which is not the entry
// block of the outlined function.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i1, align
// CHECK: {{^[}]$}}
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @main() {
    omp.task {
      %0 = llvm.mlir.constant(1 : i32) : i32
      %1 = llvm.alloca %0 x i1 : (i32) -> !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
