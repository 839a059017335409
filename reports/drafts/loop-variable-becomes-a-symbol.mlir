// RUN: mlir-opt --allow-unregistered-dialect '--pass-pipeline=builtin.module(scf-for-loop-peeling)' %s | FileCheck %s

// The output is invalid: dimensional operand cannot be used as a symbol.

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
