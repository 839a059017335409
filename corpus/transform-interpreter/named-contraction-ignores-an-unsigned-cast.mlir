// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19 20 21
// scopefuzz-other-on: 17
// scopefuzz-upstream: 216283
// scopefuzz-on-main: fails
// scopefuzz-title: A matmul with cast_unsigned becomes a vector.contract that extends with the sign
// scopefuzz-upstream-note: merged after the build of main that was tried
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// With create_named_contraction, the i8 operands go to vector.contract as they are. That op extends
// them with their sign, so 253 counts as -3.

// CHECK: arith.extui
module attributes {transform.with_named_sequence} {
  func.func @main(%a: tensor<1x2xi8>, %c: tensor<1x1xi32>) -> tensor<1x1xi32> {
    %b = arith.constant dense<[[-3], [2]]> : tensor<2x1xi8>
    %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<1x2xi8>, tensor<2x1xi8>) outs(%c : tensor<1x1xi32>) -> tensor<1x1xi32>
    return %0 : tensor<1x1xi32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.matmul"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 {create_named_contraction} : !transform.any_op
    transform.yield
  }
}
