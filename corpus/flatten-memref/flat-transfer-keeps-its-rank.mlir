// scopefuzz-format: 1
// scopefuzz-pipeline: flatten-memref
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.transfer_write' op requires a permutation_map with result dims of the same rank as the vector type
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A transfer is given a flat buffer, whatever its shape and strides
// scopefuzz-upstream-note: 198625 may be the fix
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(flatten-memref)' %s | FileCheck %s

// The output is invalid: 'vector.transfer_write' op requires a permutation_map with result dims of
// the same rank as the vector type.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: vector<4x1xi32>, %arg2: memref<9x1xi32, strided<[1, 1]>>) {
    vector.transfer_write %arg1, %arg2[%arg0, %arg0] {in_bounds = [true, true]} : vector<4x1xi32>, memref<9x1xi32, strided<[1, 1]>>
    return
  }
}
