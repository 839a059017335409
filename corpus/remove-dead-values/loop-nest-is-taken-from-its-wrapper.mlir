// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'omp.simd' op loop wrapper does not contain exactly one nested op
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 20 21
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-title: A dead loop nest is taken out of its omp.simd
// scopefuzz-on-main: fails
// scopefuzz-twin: 'omp.wsloop' op loop wrapper does not contain exactly one nested op, with omp.wsloop
// scopefuzz-twin: 'omp.taskloop' op loop wrapper does not contain exactly one nested op, with omp.taskloop
// scopefuzz-twin: 'omp.distribute' op loop wrapper does not contain exactly one nested op, with omp.distribute
// scopefuzz-twin: 'omp.taskloop.wrapper' op loop wrapper does not contain exactly one nested op, with omp.taskloop.wrapper
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The body of the loop has no effect, so the pass erases the omp.loop_nest. It keeps the omp.simd,
// which must hold one.

// CHECK: @main
module {
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    omp.simd {
      omp.loop_nest (%arg1) : i64 = (%0) to (%0) step (%1) {
        %2 = llvm.load %arg0 : !llvm.ptr -> i32
        omp.yield
      }
    }
    llvm.return
  }
}
