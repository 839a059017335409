// scopefuzz-format: 1
// scopefuzz-pipeline: linalg-fold-unit-extent-dims
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A result whose dynamic size is taken for a unit one gets the size 0
// scopefuzz-upstream: none
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-fold-unit-extent-dims)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(7), result 0 is 0 instead of 3.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 3
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<() -> (0)>
module {
  func.func private @size_after(%arg0: i64, %arg1: tensor<?xi64>) -> index {
    %c0 = arith.constant 0 : index
    %0 = linalg.generic {indexing_maps = [#map], iterator_types = []} outs(%arg1 : tensor<?xi64>) {
    ^bb0(%out: i64):
      linalg.yield %arg0 : i64
    } -> tensor<?xi64>
    %dim = tensor.dim %0, %c0 : tensor<?xi64>
    return %dim : index
  }
  func.func @main(%arg0: i64) -> index {
    %cst = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
    %cast = tensor.cast %cst : tensor<3xi64> to tensor<?xi64>
    %0 = call @size_after(%arg0, %cast) : (i64, tensor<?xi64>) -> index
    return %0 : index
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = func.call @main(%0) : (i64) -> index
    %2 = arith.index_castui %1 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
