// scopefuzz-format: 1
// scopefuzz-pipeline: flatten-memref
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.mask' op expects only one operation to mask
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A rewrite puts ops inside vector.mask, which may hold only one
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(flatten-memref)' %s | FileCheck %s

// The output is invalid: 'vector.mask' op expects only one operation to mask.

// CHECK: @main
module {
  func.func @main(%arg0: vector<4xi1>, %arg1: vector<4xi64>, %arg2: index, %arg3: memref<5x5xi64>) {
    %c0 = arith.constant 0 : index
    vector.mask %arg0 { vector.transfer_write %arg1, %arg3[%c0, %arg2] {in_bounds = [true]} : vector<4xi64>, memref<5x5xi64> } : vector<4xi1>
    return
  }
}
