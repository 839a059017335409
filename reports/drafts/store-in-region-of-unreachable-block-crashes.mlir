// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// The only store to the slot is in an scf.index_switch, in a block that nothing branches to.
// Promotion leaves IR on which the verifier crashes.

// CHECK: @main
module {
  func.func @main(%arg0: index) {
    %false = arith.constant false
    %alloca = memref.alloca() : memref<i1>
    return
  ^bb1:
    scf.index_switch %arg0 
    case 2 {
      scf.yield
    }
    case 1 {
      memref.store %false, %alloca[] : memref<i1>
      scf.yield
    }
    default {
    }
    return
  }
}
