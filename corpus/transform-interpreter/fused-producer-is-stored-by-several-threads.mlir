// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: a race
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A producer that is fused into a forall is stored by every thread that reads its tile
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | sed '/^  transform.named_sequence/,/^  }/d' | mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries buffer-alignment=0},canonicalize,cse,canonicalize,convert-linalg-to-loops,scf-forall-to-for,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The producer has a user after the loop, so the fusion makes it a shared output. But the two
// threads of a row both compute its tile, and both insert it. After bufferization they update the
// same elements in place, so the input is added twice.

// CHECK: 11
// CHECK-NEXT: 220
// CHECK-NEXT: 0
#map = affine_map<(d0, d1) -> (d0, d1)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<2x2xi64>, %arg1: tensor<2x2xi64>, %arg2: tensor<2x2xi64>) -> (i64, i64) {
    %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<2x2xi64>) outs(%arg0 : tensor<2x2xi64>) {
    ^bb0(%in: i64, %out: i64):
      %2 = arith.addi %in, %out : i64
      linalg.yield %2 : i64
    } -> tensor<2x2xi64>
    %1 = linalg.matmul ins(%0, %arg1 : tensor<2x2xi64>, tensor<2x2xi64>) outs(%arg2 : tensor<2x2xi64>) -> tensor<2x2xi64>
    %c0 = arith.constant 0 : index
    %sum = tensor.extract %0[%c0, %c0] : tensor<2x2xi64>
    %product = tensor.extract %1[%c0, %c0] : tensor<2x2xi64>
    return %sum, %product : i64, i64
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.matmul"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 num_threads [2, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %forall_op : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %ones = arith.constant dense<1> : tensor<2x2xi64>
    %tens = arith.constant dense<10> : tensor<2x2xi64>
    %zeros = arith.constant dense<0> : tensor<2x2xi64>
    %0:2 = func.call @main(%ones, %tens, %zeros) : (tensor<2x2xi64>, tensor<2x2xi64>, tensor<2x2xi64>) -> (i64, i64)
    llvm.call @printU64(%0#0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0#1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
