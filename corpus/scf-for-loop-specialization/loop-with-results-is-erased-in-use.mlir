// scopefuzz-format: 1
// scopefuzz-pipeline: scf-for-loop-specialization
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::Operation::print, called from mlir::Diagnostic::appendOp
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A loop with results is erased while they are in use
// scopefuzz-upstream: none
// scopefuzz-upstream-note: 205231 is its twin for scf.parallel
// scopefuzz-twin: 'func.call' op using value defined outside the region
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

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
