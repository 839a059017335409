// scopefuzz-format: 1
// scopefuzz-pipeline: convert-vector-to-llvm
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.mask' op expects only one operation to mask
// scopefuzz-fails-on: 17 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A rewrite puts ops inside vector.mask, which may hold only one
// scopefuzz-twin: a wrong value, by the pattern MaterializeTransferMask<TransferWriteOp>
// scopefuzz-twin: crash in mlir::applyPatternsGreedily, by the pattern MaterializeTransferMask<TransferWriteOp>
// scopefuzz-twin: crash in mlir::applyPatternsGreedily, by the pattern CreateMaskFolder
// scopefuzz-twin: convert-vector-to-spirv: by the pattern VectorReductionPattern<GLUMaxOp, GLUMinOp, GLSMaxOp, GLSMinOp>
// XFAIL: mlir-17, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-llvm)' %s | FileCheck %s

// The output is invalid: 'vector.mask' op expects only one operation to mask.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: memref<4xi32>) {
    %cst = arith.constant dense<0> : vector<4xi32>
    %cst_0 = arith.constant dense<false> : vector<4xi1>
    vector.mask %cst_0 { vector.transfer_write %cst, %arg1[%arg0] : vector<4xi32>, memref<4xi32> } : vector<4xi1>
    return
  }
}
