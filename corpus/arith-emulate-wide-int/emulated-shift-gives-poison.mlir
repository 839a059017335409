// scopefuzz-format: 1
// scopefuzz-pipeline: arith-emulate-wide-int
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from arith.shrui
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: An emulated shift shifts a half by its whole width
// scopefuzz-upstream: 198457
// scopefuzz-upstream-note: merged, and reverted by 200512
// scopefuzz-twin: with arith.shli
// scopefuzz-twin: with arith.shrui
// scopefuzz-twin: with arith.shrsi
// scopefuzz-twin: poison from arith.shli, with arith.shli
// scopefuzz-twin: poison from arith.shli, with arith.shrui
// scopefuzz-twin: poison from arith.shli, with arith.shrsi
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(arith-emulate-wide-int)' %s | mlir-opt '--pass-pipeline=builtin.module(inline,canonicalize)' | FileCheck %s

// A shift by 0 is defined. Inlining shows the amounts: none may be the whole width of a half, which
// gives poison.

// CHECK-LABEL: @main
// CHECK-NOT: arith.sh{{.*}}, %c32_i32 : i32
// CHECK: return
func.func private @shift(%x: i64, %amount: i64) -> i64 {
  %0 = arith.shli %x, %amount : i64
  return %0 : i64
}
func.func @main(%arg0: i32) -> i1 {
  %c0_i64 = arith.constant 0 : i64
  %0 = arith.extsi %arg0 : i32 to i64
  %1 = call @shift(%0, %c0_i64) : (i64, i64) -> i64
  %2 = arith.cmpi sgt, %c0_i64, %1 : i64
  return %2 : i1
}
