// scopefuzz-format: 1
// scopefuzz-pipeline: convert-scf-to-openmp
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A parallel loop with a maximum of indices beside another reduction
// scopefuzz-upstream-note: 188559 may be the fix
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: not timeout 10 mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp)' %s 2>&1 | FileCheck %s

// The pass does not finish on this loop, whose second reduction is a maximum of indices.

// CHECK: error: unconverted operation found
// CHECK-NOT: Stack dump
module {
  func.func @main(%arg0: index) {
    %c1_i32 = arith.constant 1 : i32
    %0:2 = scf.parallel (%arg1, %arg2) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) init (%c1_i32, %arg0) -> (i32, index) {
      %1 = llvm.mlir.constant(0 : i32) : i32
      scf.reduce(%1, %arg0 : i32, index) {
      ^bb0(%arg3: i32, %arg4: i32):
        %2 = arith.xori %arg3, %arg4 : i32
        scf.reduce.return %2 : i32
      }, {
      ^bb0(%arg3: index, %arg4: index):
        %2 = arith.cmpi sge, %arg3, %arg4 : index
        %3 = arith.select %2, %arg3, %arg4 : index
        scf.reduce.return %3 : index
      }
    }
    return
  }
}
