// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: base type _ is not strided
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A subview is made of a buffer whose layout is not strided
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The pattern moves the indices of the store into a memref.subview, which needs a strided layout.
// It does not check for one.

// CHECK: @main
#map = affine_map<(d0) -> (d0 floordiv 2, d0 mod 2)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: memref<8xi32, #map>) {
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    memref.store %c0_i32, %arg0[%c1] : memref<8xi32, #map>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.memref.extract_address_computations
    } : !transform.any_op
    transform.yield 
  }
}
