// scopefuzz-format: 1
// scopefuzz-pipeline: affine-data-copy-generate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-title: A store is lost if a memref.load of the same buffer stands before it
// scopefuzz-upstream: 217538
// scopefuzz-upstream-note: open; fix 217833
// scopefuzz-on-main: fails
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{fast-mem-space=0 generate-dma=false}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The store must reach the buffer.

// CHECK: 7
func.func @main(%arg0: i64, %arg1: memref<2xi64>) {
  %c1 = arith.constant 1 : index
  %0 = affine.load %arg1[%c1] : memref<2xi64>
  %1 = memref.load %arg1[%c1] : memref<2xi64>
  affine.store %arg0, %arg1[%c1] : memref<2xi64>
  return
}
llvm.func @printI64(i64)
llvm.func @printNewline()
func.func @test_main() {
  %c1 = arith.constant 1 : index
  %four = arith.constant 4 : i64
  %seven = arith.constant 7 : i64
  %buffer = memref.alloca() : memref<2xi64>
  memref.store %four, %buffer[%c1] : memref<2xi64>
  func.call @main(%seven, %buffer) : (i64, memref<2xi64>) -> ()
  %result = memref.load %buffer[%c1] : memref<2xi64>
  llvm.call @printI64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
