// scopefuzz-format: 1
// scopefuzz-pipeline: linalg-specialize-generic-ops
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'linalg.transpose' op dim(result, N) = -N doesn't match dim(input, permutation[N]) = N
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A generic op with a static input and a dynamic output becomes an invalid transpose
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-specialize-generic-ops)' %s | FileCheck %s

// A generic op may have a static size in one operand and a dynamic one in another. linalg.transpose
// may not, and the pattern does not check this.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<1x?xi64>) -> tensor<1x?xi64> {
    %cst = arith.constant dense<-1> : tensor<6x1xi64>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst : tensor<6x1xi64>) outs(%arg0 : tensor<1x?xi64>) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<1x?xi64>
    return %0 : tensor<1x?xi64>
  }
}
