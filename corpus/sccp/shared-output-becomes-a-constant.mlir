// scopefuzz-format: 1
// scopefuzz-pipeline: sccp
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'tensor.parallel_insert_slice' op may only insert into an output block argument
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: The shared output of a forall is replaced by a constant
// scopefuzz-upstream-note: 174221 may be the fix
// XFAIL: mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(sccp)' %s | FileCheck %s

// The output is invalid: 'tensor.parallel_insert_slice' op may only insert into an output block
// argument.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<[[12, 15], [18, 21]]> : tensor<2x2xi32>
    %0 = scf.forall (%arg0) in (2) shared_outs(%arg1 = %cst) -> (tensor<2x2xi32>) {
      %cst_0 = arith.constant dense<0> : tensor<1x2xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %cst_0 into %arg1[%arg0, 0] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<2x2xi32>
      }
    }
    return
  }
}
