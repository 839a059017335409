// scopefuzz-format: 1
// scopefuzz-pipeline: linalg-specialize-generic-ops
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: A contraction that adds i1 becomes a matmul, which uses or
// scopefuzz-upstream: 198235
// scopefuzz-twin: with addition, arith.muli, linalg.generic
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-specialize-generic-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// On i1, 1 + 1 * 1 is 0.

// CHECK: 0
func.func @main(%arg0: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %bit = arith.trunci %arg0 : i64 to i1
  %ones = tensor.from_elements %bit, %bit, %bit, %bit : tensor<2x2xi1>
  %left = arith.constant dense<[[true, false], [true, false]]> : tensor<2x2xi1>
  %sum = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%left, %ones : tensor<2x2xi1>, tensor<2x2xi1>) outs(%ones : tensor<2x2xi1>) {
  ^bb0(%a: i1, %b: i1, %c: i1):
    %0 = arith.muli %a, %b : i1
    %1 = arith.addi %c, %0 : i1
    linalg.yield %1 : i1
  } -> tensor<2x2xi1>
  %first = tensor.extract %sum[%c0, %c0] : tensor<2x2xi1>
  %wide = arith.extui %first : i1 to i64
  return %wide : i64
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
