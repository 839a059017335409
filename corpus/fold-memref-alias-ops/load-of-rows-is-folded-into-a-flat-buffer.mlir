// scopefuzz-format: 1
// scopefuzz-pipeline: fold-memref-alias-ops
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.load' op destination memref has lower rank than the result vector
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 19 20
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A vector.load of two dimensions is folded through an expand_shape of one
// scopefuzz-upstream-note: 196216 is probably the fix
// scopefuzz-twin: 'vector.store' op source memref has lower rank than the vector to store, by the pattern StoreOpOfExpandShapeOpFolder<StoreOp>
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(fold-memref-alias-ops)' %s | FileCheck %s

// The source of the expansion has a lower rank than the vector, which vector.load does not allow.

// CHECK: @main
func.func @main(%m: memref<8xi32>) -> vector<2x2xi32> {
  %c0 = arith.constant 0 : index
  %0 = memref.expand_shape %m [[0, 1]] output_shape [4, 2] : memref<8xi32> into memref<4x2xi32>
  %1 = vector.load %0[%c0, %c0] : memref<4x2xi32>, vector<2x2xi32>
  return %1 : vector<2x2xi32>
}
