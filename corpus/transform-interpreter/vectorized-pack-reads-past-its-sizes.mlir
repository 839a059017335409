// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.shape_cast' op has different number of scalable dims at source (N) and result (N)
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A pack is vectorized with too few vector sizes
// scopefuzz-limit: Since 163539 a pack needs a size for each dimension of its result, so only a diagnostic is missing
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The precondition accepts one size for each outer dimension. The rewrite takes one for each
// dimension of the result, and reads past the list.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<4x1x3x2xi32>) {
    %cst = arith.constant dense<1> : tensor<8x1xi32>
    %c0_i32 = arith.constant 0 : i32
    %pack = linalg.pack %cst padding_value(%c0_i32 : i32) inner_dims_pos = [1, 0] inner_tiles = [3, 2] into %arg0 : tensor<8x1xi32> -> tensor<4x1x3x2xi32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.pack"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [5, 1] : !transform.any_op
    transform.yield 
  }
}
