// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.mask' op expects a _ mask for the maskable operation
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The mask of a contraction with a transposed result is not permuted with it
// scopefuzz-twin: convert-vector-to-llvm: 'arith.select' op failed to verify that condition is signless _ or has matching shape, by the pattern ContractionOpLowering
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The result has its two dimensions swapped, so the lowering swaps the operands of each outer
// product. It does not swap the dimensions of their masks.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d0)>
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<2> : vector<3x1xi32>
    %cst_0 = arith.constant dense<0> : vector<3x3xi32>
    %cst_1 = arith.constant dense<0> : vector<1x3xi32>
    %cst_2 = arith.constant dense<false> : vector<3x1x3xi1>
    %0 = vector.mask %cst_2 { vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %cst_0, %cst, %cst_1 : vector<3x3xi32>, vector<3x1xi32> into vector<1x3xi32> } : vector<3x1x3xi1> -> vector<1x3xi32>
    %1 = vector.extract %0[0, 1] : i32 from vector<1x3xi32>
    call @observe_i8_i8_i32(%1) : (i32) -> ()
    return
  }
  func.func private @observe_i8_i8_i32(i32)
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.lower_contraction
    } : !transform.any_op
    transform.yield 
  }
}
