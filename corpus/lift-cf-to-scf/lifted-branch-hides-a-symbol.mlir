// scopefuzz-format: 1
// scopefuzz-pipeline: lift-cf-to-scf
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'affine.for' op operand cannot be used as a symbol
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A value that an affine loop takes as a symbol is moved into an scf.if
// scopefuzz-upstream-note: 216542 is alike
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(lift-cf-to-scf)' %s | FileCheck %s

// The index is defined in a block of the function, which makes it a valid symbol. Once that block
// is a region of an scf.if, it no longer is one.

// CHECK: @main
#map = affine_map<()[s0] -> (1)>
module {
  func.func @main(%arg0: i1) {
    %c1_i32 = arith.constant 1 : i32
    cf.cond_br %arg0, ^bb1, ^bb2
  ^bb1:
    return
  ^bb2:
    %0 = arith.index_cast %c1_i32 : i32 to index
    affine.for %arg1 = 1 to #map()[%0] {
    }
    return
  }
}
