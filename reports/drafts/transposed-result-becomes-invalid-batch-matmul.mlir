// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-specialize-generic-ops)' %s | FileCheck %s

// The last two dimensions of the result are swapped. The pass gives that map to a batch_matmul,
// whose verifier does not allow it.

// CHECK: @main
#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d1)>
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0> : tensor<3x2x2xi32>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%cst, %cst : tensor<3x2x2xi32>, tensor<3x2x2xi32>) outs(%cst : tensor<3x2x2xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      %1 = arith.muli %in, %in_0 : i32
      %2 = arith.addi %out, %1 : i32
      linalg.yield %2 : i32
    } -> tensor<3x2x2xi32>
    %collapsed = tensor.collapse_shape %0 [[0], [1, 2]] : tensor<3x2x2xi32> into tensor<3x4xi32>
    %extracted = tensor.extract %collapsed[%c0, %c0] : tensor<3x4xi32>
    call @observe(%extracted) : (i32) -> ()
    return
  }
  func.func private @observe(i32)
}
