// scopefuzz-format: 1
// scopefuzz-pipeline: arith-int-range-narrowing{int-bitwidths-supported=32}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from arith.shrui
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-title: A shift is narrowed to a width below its amount
// scopefuzz-upstream: 218191
// scopefuzz-upstream-note: fix 218495 merged
// scopefuzz-twin: poison from arith.shli
// scopefuzz-twin: poison from arith.shrsi
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: mlir-opt '--pass-pipeline=builtin.module(arith-int-range-narrowing{int-bitwidths-supported=32})' %s | FileCheck %s

// For @main(), the output calls @observe(poison (from arith.shrui)) instead of
// @observe(0).

// CHECK: @main
// CHECK-NOT: arith.shrui %{{[^ ,]+}}, %c32_i32 : i32
module {
  func.func @main() {
    %c32_i64 = arith.constant 32 : i64
    %0 = call @f0() : () -> i64
    %1 = arith.shrui %0, %c32_i64 : i64
    call @observe(%1) : (i64) -> ()
    return
  }
  func.func private @observe(i64)
  func.func @f0() -> i64 {
    %c0_i64 = arith.constant 0 : i64
    return %c0_i64 : i64
  }
}
