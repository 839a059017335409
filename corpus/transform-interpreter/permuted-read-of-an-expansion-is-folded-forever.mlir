// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19 20 21
// scopefuzz-other-on: 17
// scopefuzz-upstream: 188964
// scopefuzz-on-main: fixed
// scopefuzz-title: A permuted transfer_read of an expand_shape is folded without end
// scopefuzz-twin: with memref.expand_shape, transform.apply_patterns.memref.fold_memref_alias_ops
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The transfer has a permutation map, and reads an expanded buffer. The patterns that fold aliases
// do not finish on it.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d1, d0)>
module attributes {transform.with_named_sequence} {
  func.func private @observe_i32_i32(i32)
  func.func @main(%arg0: i32, %arg1: index, %arg2: memref<8xi32>) {
    %expand_shape = memref.expand_shape %arg2 [[0, 1]] output_shape [4, 2] : memref<8xi32> into memref<4x2xi32>
    %cst = arith.constant dense<false> : vector<4x2xi1>
    %0 = vector.transfer_read %expand_shape[%arg1, %arg1], %arg0, %cst {in_bounds = [true, true], permutation_map = #map} : memref<4x2xi32>, vector<2x4xi32>
    %1 = vector.extract %0[0, 1] : i32 from vector<2x4xi32>
    call @observe_i32_i32(%1) : (i32) -> ()
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.memref.fold_memref_alias_ops
    } : !transform.any_op
    transform.yield 
  }
}
