// scopefuzz-format: 1
// scopefuzz-pipeline: test-emulate-narrow-int
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'vector.bitcast' op source/result bitwidth of the minor N-D vectors must be equal
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A store of lanes that do not fill whole bytes becomes an invalid bitcast
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-emulate-narrow-int))' %s | FileCheck %s

// The five lanes of i4 are two bytes and a half, but the emulation casts them to a vector of whole
// bytes.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<[-8, -7, -6, -5, -4]> : vector<5xi4>
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<1x8xi4>
    vector.store %cst, %alloc[%c0, %c0] : memref<1x8xi4>, vector<5xi4>
    return
  }
}
