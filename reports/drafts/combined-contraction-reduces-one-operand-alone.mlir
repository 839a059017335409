// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The broadcast gives its operand a unit dimension that is reduced. Once the broadcast is gone,
// only the other operand has that dimension, which vector.contract does not allow.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%v: vector<1x3xi32>, %w: vector<3x1x1xi32>, %acc: i32) -> i32 {
    %0 = vector.broadcast %v : vector<1x3xi32> to vector<1x1x3xi32>
    %1 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d1, d0)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> ()>], iterator_types = ["reduction", "reduction", "reduction"], kind = #vector.kind<add>} %w, %0, %acc : vector<3x1x1xi32>, vector<1x1x3xi32> into i32
    return %1 : i32
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.reduction_to_contract
    } : !transform.any_op
    transform.yield
  }
}
