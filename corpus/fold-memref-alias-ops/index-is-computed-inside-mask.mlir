// scopefuzz-format: 1
// scopefuzz-pipeline: fold-memref-alias-ops
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.mask' op expects only one operation to mask
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A rewrite puts ops inside vector.mask, which may hold only one
// scopefuzz-upstream: none
// scopefuzz-twin: by the pattern LoadOpOfSubViewOpFolder<TransferReadOp>
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(fold-memref-alias-ops)' %s | FileCheck %s

// The output is invalid: 'vector.mask' op expects only one operation to mask.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: memref<3xi32>) {
    %subview = memref.subview %arg1[%arg0] [1] [1] : memref<3xi32> to memref<1xi32, strided<[1], offset: ?>>
    %cst = arith.constant dense<0> : vector<1xi32>
    %cst_0 = arith.constant dense<false> : vector<1xi1>
    vector.mask %cst_0 { vector.transfer_write %cst, %subview[%arg0] {in_bounds = [true]} : vector<1xi32>, memref<1xi32, strided<[1], offset: ?>> } : vector<1xi1>
    return
  }
}
