// scopefuzz-format: 1
// scopefuzz-pipeline: convert-scf-to-openmp
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'llvm.mlir.constant' op result #N must be LLVM dialect-compatible type, but got _
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 61342
// scopefuzz-on-main: fixed
// scopefuzz-title: An index reduction gives an invalid constant, or crashes
// scopefuzz-upstream-note: open; fix 188559 merged
// scopefuzz-twin: with parallel loop, scf.reduce
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: not mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp)' %s 2>&1 | FileCheck %s

// This must be refused, as 24.0.0 does. 'llvm.mlir.constant' op result #0 must be LLVM dialect-
// compatible type, but got 'index'.

// CHECK: error: unconverted operation found
// CHECK-NOT: Stack dump
module {
  llvm.func @main() {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    %0 = scf.parallel (%arg0, %arg1) = (%c0, %c0) to (%c0, %c3) step (%c1, %c1) init (%c0) -> index {
      scf.reduce(%c0 : index) {
      ^bb0(%arg2: index, %arg3: index):
        %1 = arith.addi %arg2, %arg3 : index
        scf.reduce.return %1 : index
      }
    }
    llvm.return
  }
}
