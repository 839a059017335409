// scopefuzz-format: 1
// scopefuzz-pipeline: convert-vector-to-scf
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.mask' op expects only one operation to mask
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A rewrite puts ops inside vector.mask, which may hold only one
// scopefuzz-upstream: 221307
// scopefuzz-upstream-note: an open fix
// scopefuzz-twin: by the pattern PrepareTransferReadConversion
// scopefuzz-twin: by the pattern TransferOp1dConversion<TransferWriteOp>
// scopefuzz-twin: by the pattern UnrollTransferWriteConversion
// scopefuzz-twin: by the pattern UnrollTransferReadConversion
// scopefuzz-twin: transform-interpreter: 'vector.mask' op expects only one operation to mask, with transform.structured.vectorize
// scopefuzz-twin: transform-interpreter: 'vector.mask' op expects only one operation to mask, with vector.mask
// scopefuzz-twin: transform-interpreter: 'vector.mask' op expects a MaskableOpInterface within the mask region, with transform.structured.vectorize
// scopefuzz-twin: transform-interpreter: 'vector.mask' op expects a MaskableOpInterface within the mask region, with vector.mask
// scopefuzz-twin: canonicalize: 'vector.mask' op expects only one operation to mask, with vector.mask, vector.transfer_write
// scopefuzz-twin: canonicalize: type of return operand N (_) doesn't match function result type (_) in function _, with vector.mask, vector.transfer_write
// scopefuzz-twin: canonicalize: 'vector.mask' op expects only one operation to mask, by the pattern FoldTensorCastProducerOp
// scopefuzz-twin: transform-interpreter: by the pattern UnrollTransferWriteConversion
// scopefuzz-twin: transform-interpreter: by the pattern UnrollTransferReadConversion
// scopefuzz-twin: transform-interpreter: by the pattern PrepareTransferReadConversion
// scopefuzz-twin: transform-interpreter: by the pattern UnrollTransferWritePattern
// scopefuzz-twin: 'vector.mask' op expects a MaskableOpInterface within the mask region, with vector.mask
// scopefuzz-twin: 'vector.mask' op expects a _ mask for the maskable operation, with vector.mask
// scopefuzz-twin: test-vector-transfer-flatten-patterns: 'vector.mask' op expects a _ mask for the maskable operation, by the pattern FlattenContiguousRowMajorTransferWritePattern
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-scf)' %s | FileCheck %s

// The output is invalid: 'vector.mask' op expects only one operation to mask.

// CHECK: @main
#map = affine_map<(d0, d1) -> (d1, d0)>
module {
  func.func @main(%arg0: vector<3x1xi1>, %arg1: vector<1x3xi64>, %arg2: memref<4x4xi64>) {
    %c0 = arith.constant 0 : index
    vector.mask %arg0 { vector.transfer_write %arg1, %arg2[%c0, %c0] {in_bounds = [true, true], permutation_map = #map} : vector<1x3xi64>, memref<4x4xi64> } : vector<3x1xi1>
    return
  }
}
