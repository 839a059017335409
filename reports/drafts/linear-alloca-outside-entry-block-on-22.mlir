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
