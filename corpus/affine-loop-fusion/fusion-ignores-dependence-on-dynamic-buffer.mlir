// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-fusion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-title: Fusion reverses a dependence through a second buffer
// scopefuzz-upstream: 212032
// scopefuzz-upstream-note: open; fix 212045
// scopefuzz-on-main: fails
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The first loop must read the source before the second overwrites it.

// CHECK: 4
func.func @main(%arg0: i64, %arg1: memref<2x?xi64>, %arg2: memref<2x2xi64>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 2 {
    %0 = affine.load %arg2[%c0, %i] : memref<2x2xi64>
    affine.store %0, %arg1[%i, %c0] : memref<2x?xi64>
  }
  affine.for %i = 0 to 2 {
    %0 = affine.load %arg1[%c0, %c0] : memref<2x?xi64>
    // With one more op here, the pass finds it worth fusing.
    %1 = arith.constant 0 : i32
    affine.store %arg0, %arg2[%c0, %i] : memref<2x2xi64>
  }
  return
}
llvm.func @printI64(i64)
llvm.func @printNewline()
func.func @test_main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %four = arith.constant 4 : i64
  %seven = arith.constant 7 : i64
  %buffer = memref.alloca(%c1) : memref<2x?xi64>
  %source = memref.alloca() : memref<2x2xi64>
  memref.store %four, %source[%c0, %c0] : memref<2x2xi64>
  memref.store %four, %source[%c0, %c1] : memref<2x2xi64>
  func.call @main(%seven, %buffer, %source) : (i64, memref<2x?xi64>, memref<2x2xi64>) -> ()
  %result = memref.load %buffer[%c0, %c0] : memref<2x?xi64>
  llvm.call @printI64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
