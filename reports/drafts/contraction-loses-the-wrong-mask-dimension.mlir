// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The leading unit dimension of the accumulator is the second iterator. The pattern drops that
// iterator from the contraction, but takes the first dimension off the mask.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d0)>
module attributes {transform.with_named_sequence} {
  func.func private @observe_i32_i32(i32)
  func.func @main() {
    %cst = arith.constant dense<[[[true, false, false]], [[false, false, false]]]> : vector<2x1x3xi1>
    %cst_0 = arith.constant dense<0> : vector<1x2xi32>
    %cst_1 = arith.constant dense<0> : vector<3x2xi32>
    %cst_2 = arith.constant dense<0> : vector<3x1xi32>
    %0 = vector.mask %cst { vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %cst_1, %cst_2, %cst_0 : vector<3x2xi32>, vector<3x1xi32> into vector<1x2xi32> } : vector<2x1x3xi1> -> vector<1x2xi32>
    %1 = vector.extract %0[0] : vector<2xi32> from vector<1x2xi32>
    %2 = vector.extract %1[0] : i32 from vector<2xi32>
    call @observe_i32_i32(%2) : (i32) -> ()
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
    } : !transform.any_op
    transform.yield 
  }
}
