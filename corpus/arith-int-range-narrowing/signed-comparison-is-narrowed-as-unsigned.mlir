// scopefuzz-format: 1
// scopefuzz-pipeline: arith-int-range-narrowing{int-bitwidths-supported=32}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 189676
// scopefuzz-on-main: fixed
// scopefuzz-title: A signed comparison is narrowed to a width that only its unsigned range fits
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(arith-int-range-narrowing{int-bitwidths-supported=32})' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The operand is below 2^32, but not below 2^31. Narrowed to 32 bits it can be negative, and the
// comparison is still signed.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32) -> i1 {
    %c2_i64 = arith.constant 2 : i64
    %0 = arith.extui %arg0 : i32 to i64
    %1 = arith.cmpi sle, %0, %c2_i64 : i64
    return %1 : i1
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(-879636937 : i32) : i32
    %1 = func.call @main(%0) : (i32) -> i1
    %2 = llvm.zext %1 : i1 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
