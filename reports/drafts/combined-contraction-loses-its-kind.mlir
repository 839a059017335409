// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The contraction takes the minimum of its products. The one that replaces it and the broadcast has
// the default kind, and so adds them.

// CHECK: vector.contract {{.*}}kind = #vector.kind<minui>
module attributes {transform.with_named_sequence} {
  func.func @main(%v: vector<2xi64>) -> vector<2xi64> {
    %0 = vector.broadcast %v : vector<2xi64> to vector<1x2xi64>
    %cst = arith.constant dense<[[[2], [5]], [[8], [11]]]> : vector<2x2x1xi64>
    %1 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d1)>], iterator_types = ["reduction", "parallel", "reduction"], kind = #vector.kind<minui>} %0, %cst, %v : vector<1x2xi64>, vector<2x2x1xi64> into vector<2xi64>
    return %1 : vector<2xi64>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.reduction_to_contract
    } : !transform.any_op
    transform.yield
  }
}
