// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-unroll))' %s | mlir-opt '--pass-pipeline=builtin.module(expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// A loop from 0 to -3 has no iterations. After unrolling, the cleanup loop starts below its upper
// bound, and runs.

// CHECK: 0
func.func @main(%arg0: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %bound = arith.index_cast %arg0 : i64 to index
  %count = affine.for %i = 0 to %bound iter_args(%so_far = %zero) -> i64 {
    %next = arith.addi %so_far, %one : i64
    affine.yield %next : i64
  }
  return %count : i64
}
llvm.func @printU64(i64)
llvm.func @printNewline()
func.func @test_main() {
  %argument = arith.constant -3 : i64
  %result = func.call @main(%argument) : (i64) -> i64
  llvm.call @printU64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
