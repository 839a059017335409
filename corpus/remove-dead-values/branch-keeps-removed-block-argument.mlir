// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: branch has N operands for successor #N, but target block has N
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 217015
// scopefuzz-on-main: fails
// scopefuzz-title: A branch keeps the operand of a removed argument
// scopefuzz-upstream-note: open
// scopefuzz-twin: with branch
// scopefuzz-twin: with omp.parallel
// scopefuzz-twin: type mismatch for bb argument #N of successor #N, with branch
// scopefuzz-twin: type mismatch for bb argument #N of successor #N, with omp.parallel
// scopefuzz-twin: with constant condition
// scopefuzz-twin: type mismatch for bb argument #N of successor #N, with constant condition
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The output is invalid: branch has 1 operands for successor #0, but target block has 0.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: index, %arg2: memref<i1>) {
    scf.forall (%arg3) in (%arg1) {
      %false = arith.constant false
      memref.store %false, %arg2[] : memref<i1>
    }
    cf.br ^bb1(%arg1 : index)
  ^bb1(%0: index):  // 2 preds: ^bb0, ^bb1
    cf.br ^bb1(%arg0 : index)
  }
}
