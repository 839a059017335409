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
