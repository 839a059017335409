// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// Expected: '%.linear_var = alloca i32, align 4' stands in the entry block of @main. The failure:
// '%.linear_var = alloca i32, align 4', from lowering (%.linear_var), stands in block entry of
// @main and not in its entry block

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
