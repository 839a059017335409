// scopefuzz-format: 1
// scopefuzz-pipeline: test-linalg-elementwise-fusion-patterns{fuse-multiuse-producer}
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use
// scopefuzz-fails-on: 19 22
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A producer with several users is fused into one that comes after another
// scopefuzz-limit: The pattern that replaces the other uses is test code, which no pipeline runs.
// XFAIL: mlir-19, mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-linalg-elementwise-fusion-patterns{fuse-multiuse-producer}))' %s | FileCheck %s

// The fused op stands where the consumer stood, and replaces the producer also in the slice before
// it.

// CHECK: @main
#map = affine_map<(d0) -> (d0)>
module {
  func.func @main(%arg0: tensor<3xi32>) -> tensor<3xi32> {
    %c0_i32 = arith.constant 0 : i32
    %c1 = arith.constant 1 : index
    %0 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel"]} ins(%arg0, %arg0, %arg0 : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) outs(%arg0 : tensor<3xi32>) {
    ^bb0(%in: i32, %in_0: i32, %in_1: i32, %out: i32):
      linalg.yield %c0_i32 : i32
    } -> tensor<3xi32>
    %extracted_slice = tensor.extract_slice %0[0] [%c1] [1] : tensor<3xi32> to tensor<?xi32>
    %1 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%0, %extracted_slice : tensor<3xi32>, tensor<?xi32>) outs(%arg0 : tensor<3xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      linalg.yield %c0_i32 : i32
    } -> tensor<3xi32>
    return %1 : tensor<3xi32>
  }
}
