// scopefuzz-format: 1
// scopefuzz-pipeline: loop-invariant-code-motion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: division by zero
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 188263
// scopefuzz-on-main: fixed
// scopefuzz-title: A remainder leaves a loop that never runs
// scopefuzz-upstream-note: merged
// scopefuzz-twin: with arith.remsi
// scopefuzz-twin: transform-interpreter: with arith.remsi, transform.structured.hoist_redundant_vector_broadcasts
// scopefuzz-twin: transform-interpreter: with arith.remui, transform.structured.hoist_redundant_vector_broadcasts
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(loop-invariant-code-motion)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(255, -2147483648), the output has undefined behaviour: division by zero at
// 'arith.remui' in @main.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: i32) -> i32 {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c7_i32 = arith.constant 7 : i32
    %0 = arith.andi %arg1, %c7_i32 : i32
    %1 = scf.for %arg2 = %c0_i32 to %0 step %c1_i32 iter_args(%arg3 = %c0_i32) -> (i32)  : i32 {
      %2 = arith.remui %arg0, %0 : i32
      %3 = arith.addi %arg3, %2 : i32
      scf.yield %3 : i32
    }
    return %1 : i32
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(255 : i32) : i32
    %1 = llvm.mlir.constant(-2147483648 : i32) : i32
    %2 = func.call @main(%0, %1) : (i32, i32) -> i32
    %3 = llvm.zext %2 : i32 to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %4 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
