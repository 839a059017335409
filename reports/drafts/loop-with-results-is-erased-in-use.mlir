// RUN: mlir-opt '--pass-pipeline=builtin.module(scf-for-loop-specialization)' %s | FileCheck %s

// The first loop is replaced by an scf.if with a copy of it in each branch. The scf.if has no
// results, and the loop is erased while the second loop still uses its result.

// CHECK: @main
#map = affine_map<(d0) -> (5, d0)>
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0 = affine.min #map(%c0)
    %1 = scf.for %arg0 = %c0 to %0 step %c1 iter_args(%arg1 = %c0) -> (index) {
      scf.yield %c0 : index
    }
    %2 = scf.for %arg0 = %c0 to %c0 step %c1 iter_args(%arg1 = %1) -> (index) {
      scf.yield %c0 : index
    }
    return
  }
}
