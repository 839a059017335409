// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-specialize-generic-ops)' %s | FileCheck %s

// A generic op that subtracts i1 values is valid. linalg.sub has no form for i1, and the pass
// crashes while it builds one.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
module {
  func.func private @observe(i1)
  func.func @main(%arg0: tensor<1x2x2xi1>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<false> : tensor<2x2xi1>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %cst : tensor<1x2x2xi1>, tensor<2x2xi1>) outs(%arg0 : tensor<1x2x2xi1>) {
    ^bb0(%in: i1, %in_0: i1, %out: i1):
      %1 = arith.subi %in, %in_0 : i1
      linalg.yield %1 : i1
    } -> tensor<1x2x2xi1>
    %extracted = tensor.extract %0[%c0, %c0, %c0] : tensor<1x2x2xi1>
    call @observe(%extracted) : (i1) -> ()
    return
  }
}
