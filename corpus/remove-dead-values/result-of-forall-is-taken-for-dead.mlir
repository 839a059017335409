// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: use of an undefined tensor
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A loop that carries the result of scf.forall loses it
// scopefuzz-twin: poison from ub.poison, with parallel loop, tensor.parallel_insert_slice
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// For @main(), the output has undefined behaviour: use of an undefined tensor at 'tensor.extract'
// in @main.

// CHECK: module {
// CHECK-NEXT: func.func private @observe(i64)
// CHECK-NEXT: func.func @main() {
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %cst = arith.constant dense<0> : tensor<1xi64>
// CHECK-NEXT: %cst_0 = arith.constant dense<0> : tensor<4xi64>
// CHECK-NEXT: %0 = scf.forall (%arg0) in (4) shared_outs(%arg1 = %cst_0) -> (tensor<4xi64>) {
// CHECK-NEXT: %cast_1 = tensor.cast %arg1 : tensor<4xi64> to tensor<?xi64>
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %cst into %arg1[%arg0] [1] [1] : tensor<1xi64> into tensor<4xi64>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xi64> to tensor<?xi64>
// CHECK-NEXT: %expanded = tensor.expand_shape %cast {{\[\[}}0, 1]] output_shape [%c1, 4] : tensor<?xi64> into tensor<?x4xi64>
// CHECK-NEXT: %extracted = tensor.extract %expanded[%c0, %c0] : tensor<?x4xi64>
// CHECK-NEXT: call @observe(%extracted) : (i64) -> ()
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
module {
  func.func private @observe(i64)
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant dense<0> : tensor<1xi64>
    %cst_0 = arith.constant dense<0> : tensor<4xi64>
    %cast = tensor.cast %cst_0 : tensor<4xi64> to tensor<?xi64>
    %0 = scf.forall (%arg0) in (4) shared_outs(%arg1 = %cast) -> (tensor<?xi64>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %cst into %arg1[%arg0] [1] [1] : tensor<1xi64> into tensor<?xi64>
      }
    }
    %expanded = tensor.expand_shape %0 [[0, 1]] output_shape [%c1, 4] : tensor<?xi64> into tensor<?x4xi64>
    %1 = scf.for %arg0 = %c0 to %c1 step %c1 iter_args(%arg1 = %expanded) -> (tensor<?x4xi64>) {
      scf.yield %arg1 : tensor<?x4xi64>
    }
    %extracted = tensor.extract %1[%c0, %c0] : tensor<?x4xi64>
    call @observe(%extracted) : (i64) -> ()
    return
  }
}
