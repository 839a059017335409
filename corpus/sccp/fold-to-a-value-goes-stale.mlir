// scopefuzz-format: 1
// scopefuzz-pipeline: sccp
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 137509
// scopefuzz-on-main: fixed
// scopefuzz-title: A fold to a value goes stale
// scopefuzz-upstream-note: open; fix 194372 merged
// scopefuzz-twin: with addition, arith.cmpi, branch
// scopefuzz-twin: with arith.cmpi, arith.xori
// scopefuzz-twin: with addition, scf.if
// scopefuzz-twin: with addition, arith.cmpi
// scopefuzz-twin: with addition, branch
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(sccp)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(7), the output calls @observe(0) instead of @observe(1).

// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32) {
    %c0_i32 = arith.constant 0 : i32
    %c3_i32 = arith.constant 3 : i32
    cf.br ^bb1(%c0_i32 : i32)
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb2
    %1 = arith.cmpi slt, %0, %c3_i32 : i32
    cf.cond_br %1, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    %2 = arith.xori %0, %arg0 : i32
    %3 = arith.xori %2, %arg0 : i32
    call @observe(%3) : (i32) -> ()
    %c1_i32 = arith.constant 1 : i32
    %4 = arith.addi %0, %c1_i32 : i32
    cf.br ^bb1(%4 : i32)
  ^bb3:  // pred: ^bb1
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    func.call @main(%0) : (i32) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
