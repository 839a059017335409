// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: type of return operand N (_) doesn't match function result type (_) in function _
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 222143
// scopefuzz-on-main: fails
// scopefuzz-title: The results of a forall of one iteration follow the order of its insertions
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The insertions are not in the order of the shared outputs, which have different types. So the
// swapped results are invalid.

// CHECK: @main
module {
  func.func @main(%arg0: tensor<2xf64>, %arg1: tensor<2x2xf64>, %arg2: tensor<2x?xf64>, %arg3: tensor<?xf64>) -> (tensor<2xf64>, tensor<2x2xf64>) {
    %c0 = arith.constant 0 : index
    %0:2 = scf.forall (%arg4) in (1) shared_outs(%arg5 = %arg1, %arg6 = %arg0) -> (tensor<2x2xf64>, tensor<2xf64>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg3 into %arg6[%c0] [%c0] [1] : tensor<?xf64> into tensor<2xf64>
        tensor.parallel_insert_slice %arg2 into %arg5[0, %c0] [2, %c0] [1, 1] : tensor<2x?xf64> into tensor<2x2xf64>
      }
    }
    return %0#1, %0#0 : tensor<2xf64>, tensor<2x2xf64>
  }
}
