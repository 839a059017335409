// RUN: mlir-opt '--pass-pipeline=builtin.module(test-math-algebraic-simplification)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-math-to-funcs,convert-math-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The power is 0 for any base other than 1 and -1. The pattern computes 1 / (x * x), and here x * x
// wraps to 1. For other bases it wraps to 0, and the division traps.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32) -> i32 {
    %c-2_i32 = arith.constant -2 : i32
    %c-2147483647_i32 = arith.constant -2147483647 : i32
    %0 = arith.ori %arg0, %c-2147483647_i32 : i32
    %1 = arith.andi %0, %c-2147483647_i32 : i32
    %2 = math.ipowi %1, %c-2_i32 : i32
    return %2 : i32
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %1 = func.call @main(%0) : (i32) -> i32
    %2 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
