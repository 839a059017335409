// scopefuzz-format: 1
// scopefuzz-pipeline: ownership-based-buffer-deallocation
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.mask' op expects only one operation to mask
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: A rewrite puts ops inside vector.mask, which may hold only one
// scopefuzz-upstream: 99662
// scopefuzz-upstream-note: open
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(ownership-based-buffer-deallocation)' %s | FileCheck %s

// The output is invalid: 'vector.mask' op expects only one operation to mask.

// CHECK: @main
module {
  func.func @main(%arg0: memref<?xi32, strided<[1]>>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<2147483647> : vector<2xi32>
    %cst_0 = arith.constant dense<false> : vector<2xi1>
    vector.mask %cst_0 { vector.transfer_write %cst, %arg0[%c0] : vector<2xi32>, memref<?xi32, strided<[1]>> } : vector<2xi1>
    return
  }
}
