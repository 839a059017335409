// RUN: mlir-opt --allow-unregistered-dialect '--pass-pipeline=builtin.module(scf-for-loop-peeling)' %s | FileCheck %s

// The lower bound of the scf.for is the variable of an affine loop. Peeling computes the split
// point with an affine.apply that takes every bound as a symbol.

// CHECK: @remainder
module {
  func.func @remainder(%arg0: index) {
    affine.for %arg1 = 0 to 1 {
      scf.for %arg2 = %arg1 to %arg0 step %arg0 {
        "test.use"(%arg0) : (index) -> ()
      }
    }
    return
  }
}
