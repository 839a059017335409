// scopefuzz-format: 1
// scopefuzz-pipeline: linalg-fold-unit-extent-dims
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a reshape that changes the number of elements
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A result whose dynamic size is taken for a unit one gets the size 0
// scopefuzz-twin: a reshape that changes the number of elements, with linalg.generic
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-fold-unit-extent-dims)' %s | mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The result must have the size of the output operand, which is 1. After the unit dimension is
// dropped and put back, that dynamic size is 0.

// CHECK: 1
#map = affine_map<(d0, d1) -> (d0, d1)>
func.func private @copy(%size: index, %from: tensor<1x1xi64>) -> tensor<1x?xi64> {
  %empty = tensor.empty(%size) : tensor<1x?xi64>
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]}
      ins(%from : tensor<1x1xi64>) outs(%empty : tensor<1x?xi64>) {
  ^bb0(%in: i64, %out: i64):
    linalg.yield %in : i64
  } -> tensor<1x?xi64>
  return %0 : tensor<1x?xi64>
}
func.func @main(%arg0: i64) -> i64 {
  %c1 = arith.constant 1 : index
  %from = tensor.from_elements %arg0 : tensor<1x1xi64>
  %0 = call @copy(%c1, %from) : (index, tensor<1x1xi64>) -> tensor<1x?xi64>
  %size = tensor.dim %0, %c1 : tensor<1x?xi64>
  %1 = arith.index_cast %size : index to i64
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
