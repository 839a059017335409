// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from ub.poison
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 19 20
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A read of a padded buffer is forwarded to the source of the copy into it
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The bufferized pad writes the whole buffer, and then copies the source into a subview at an
// offset. The pattern forwards the read to the source, and so loses both the padding and the
// offset.

// CHECK: @main
// CHECK-NOT: ub.poison : f32
#map = affine_map<(d0, d1, d2) -> (d1, d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<4x1x2xf32>, %arg1: tensor<2x5x2xf32>, %arg2: tensor<2xf32>) -> tensor<?xf32> {
    %c2 = arith.constant 2 : index
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[1, 0, 0] high[0, 1, 0] {
    ^bb0(%arg3: index, %arg4: index, %arg5: index):
      tensor.yield %cst : f32
    } : tensor<4x1x2xf32> to tensor<5x2x2xf32>
    %cst_0 = arith.constant dense<2.000000e+00> : tensor<3x6x3xf32>
    %c5 = arith.constant 5 : index
    %extracted_slice = tensor.extract_slice %cst_0[0, 0, 0] [%c2, %c5, %c2] [1, 1, 1] : tensor<3x6x3xf32> to tensor<?x?x?xf32>
    %extracted_slice_1 = tensor.extract_slice %arg2[0] [%c2] [1] : tensor<2xf32> to tensor<?xf32>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map1, #map2], iterator_types = ["parallel", "reduction", "reduction"]} ins(%padded, %arg1, %extracted_slice : tensor<5x2x2xf32>, tensor<2x5x2xf32>, tensor<?x?x?xf32>) outs(%extracted_slice_1 : tensor<?xf32>) {
    ^bb0(%in: f32, %in_2: f32, %in_3: f32, %out: f32):
      %1 = arith.minimumf %out, %in : f32
      linalg.yield %1 : f32
    } -> tensor<?xf32>
    return %0 : tensor<?xf32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.bufferization.one_shot_bufferize %0 {allow_return_allocs_from_loops = true} : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.vectorize_children_and_apply_patterns %arg0 {disable_multi_reduction_to_contract_patterns, flatten_1d_depthwise_conv, vectorize_nd_extract} : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
