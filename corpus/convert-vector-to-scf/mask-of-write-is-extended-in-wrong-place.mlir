// scopefuzz-format: 1
// scopefuzz-pipeline: convert-vector-to-scf
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.transfer_write' op inferred mask type (_) and mask operand type (_) don't match
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 144893
// scopefuzz-on-main: fails
// scopefuzz-title: The mask of a transfer_write that skips a dimension gets its unit dimension in the wrong place
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-scf)' %s | FileCheck %s

// The write's map skips the middle dimension. The vector and the mask are each given a unit
// dimension for it, and no longer fit.

// CHECK: @main
#map = affine_map<(d0, d1, d2) -> (d0, d2)>
module {
  func.func @main(%arg0: vector<2x4xi1>, %arg1: memref<1x5x5xi32>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<2147483647> : vector<2x4xi32>
    vector.transfer_write %cst, %arg1[%c0, %c0, %c0], %arg0 {in_bounds = [false, true], permutation_map = #map} : vector<2x4xi32>, memref<1x5x5xi32>
    return
  }
}
