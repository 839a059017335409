// scopefuzz-format: 1
// scopefuzz-pipeline: int-range-optimizations
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-upstream: 215696
// scopefuzz-on-main: fails
// scopefuzz-title: ceildivsi of the least integer gets the wrong sign
// scopefuzz-upstream-note: an open fix
// XFAIL: mlir-17, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(int-range-optimizations)' %s | mlir-opt '--pass-pipeline=builtin.module(arith-expand,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(), the output calls @observe(42) instead of @observe(-42).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 214
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main() {
    %c3_i8 = arith.constant 3 : i8
    %c-128_i8 = arith.constant -128 : i8
    %0 = arith.ceildivsi %c-128_i8, %c3_i8 : i8
    call @observe(%0) : (i8) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i8) {
    %0 = llvm.zext %arg0 : i8 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  llvm.func @test_main() {
    func.call @main() : () -> ()
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
