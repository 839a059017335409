// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize)' %s | mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,convert-bufferization-to-memref,convert-vector-to-llvm,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The transfer writes only the first row, so the second must keep its values. The write is taken to
// cover the whole tensor, and its new buffer gets no copy of the old contents.

// CHECK: 4004
func.func @main(%arg0: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[[1001, 2002], [3003, 4004]]> : tensor<2x2xi64>
  %row = arith.constant dense<0> : vector<2xi64>
  %0 = vector.transfer_write %row, %table[%c0, %c0] {in_bounds = [true]} : vector<2xi64>, tensor<2x2xi64>
  %1 = tensor.extract %0[%c1, %c1] : tensor<2x2xi64>
  return %1 : i64
}
llvm.func @printU64(i64)
llvm.func @printNewline()
func.func @test_main() {
  %argument = arith.constant 7 : i64
  %result = func.call @main(%argument) : (i64) -> i64
  llvm.call @printU64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
