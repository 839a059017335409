// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 20 21
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 181387
// scopefuzz-on-main: fixed
// scopefuzz-title: A contraction with a transposed operand is specialized to a plain matmul
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | sed '/^  transform.named_sequence/,/^  }/d' | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The second operand is transposed and square. The matmul that replaces the generic op has the
// default maps, so it verifies and gives a wrong product.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 4
// CHECK-NEXT: 18446744073709551572
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<4x4xi64>) -> tensor<2x4xi64> {
    %cst = arith.constant dense<-2> : tensor<2x4xi64>
    %cst_0 = arith.constant dense<0> : tensor<2x4xi64>
    %0 = linalg.matmul indexing_maps = [#map, #map1, #map2] ins(%cst, %arg0 : tensor<2x4xi64>, tensor<4x4xi64>) outs(%cst_0 : tensor<2x4xi64>) -> tensor<2x4xi64>
    return %0 : tensor<2x4xi64>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.matmul"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.generalize %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.specialize %1 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[[7, 4, 7, 4], [1, 3, 5, 4], [4, 7, 7, 3], [4, 3, 5, 2]]> : tensor<4x4xi64>
    %0 = func.call @main(%cst) : (tensor<4x4xi64>) -> tensor<2x4xi64>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<2x4xi64>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %0, %c1 : tensor<2x4xi64>
    %2 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_1 = arith.constant 0 : index
    %c0_2 = arith.constant 0 : index
    %extracted = tensor.extract %0[%c0_1, %c0_2] : tensor<2x4xi64>
    llvm.call @printU64(%extracted) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
