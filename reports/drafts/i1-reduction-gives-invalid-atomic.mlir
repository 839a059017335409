// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp)' %s | FileCheck %s

// The reduction is a minimum of i1 values. The pass declares an atomic form for it, but
// llvm.atomicrmw takes no i1.

// CHECK: @main
module {
  func.func @main() {
    %0 = llvm.mlir.constant(false) : i1
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %1 = scf.parallel (%arg0) = (%c0) to (%c1) step (%c1) init (%0) -> i1 {
      scf.reduce(%0 : i1) {
      ^bb0(%arg1: i1, %arg2: i1):
        %2 = arith.cmpi slt, %arg1, %arg2 : i1
        %3 = arith.select %2, %arg1, %arg2 : i1
        scf.reduce.return %3 : i1
      }
    }
    return
  }
}
