// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: LLVM ERROR: SmallVector unable to grow. Requested capacity (N) is larger than maximum value for size type (N) in mlir::vector::ExtractStridedSliceOp::build, called from mlir::PatternApplicator::matchAndRewrite
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A contraction with a scalar accumulator is unrolled
// scopefuzz-upstream-note: 129694 is alike
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// All dimensions are reduced, so the accumulator is a scalar. The unrolling takes a strided slice
// of it, as if it were a vector.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d1, d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> ()>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: i32) -> i32 {
    %cst = arith.constant dense<0> : vector<2x2x3xi32>
    %cst_0 = arith.constant dense<0> : vector<3x2x2xi32>
    %0 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction", "reduction", "reduction"], kind = #vector.kind<add>} %cst, %cst_0, %arg0 : vector<2x2x3xi32>, vector<3x2x2xi32> into i32
    return %0 : i32
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.gpu.unroll_vectors_subgroup_mma[1, 1, 2]
    } : !transform.any_op
    transform.yield 
  }
}
