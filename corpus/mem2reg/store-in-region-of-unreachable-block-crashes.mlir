// scopefuzz-format: 1
// scopefuzz-pipeline: mem2reg
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in OperationVerifier::verifyOnEntrance, called from OperationVerifier::verifyOperation
// scopefuzz-passes-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A store in a region of an unreachable block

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
