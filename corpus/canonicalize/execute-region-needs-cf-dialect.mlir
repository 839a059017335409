// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: a branch of cf: created with unregistered dialect. If this is intended, please call allowUnregisteredDialects() on the MLIRContext, or use -allow-unregistered-dialect with the MLIR opt tool used
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 216852
// scopefuzz-on-main: fixed
// scopefuzz-title: An execute_region needs cf, which is not loaded
// scopefuzz-upstream-note: merged; fixed only in the newer iree-opt
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The output is invalid: 'cf.br' op created with unregistered dialect. If this is intended, please
// call allowUnregisteredDialects() on the MLIRContext, or use -allow-unregistered- dialect with the
// MLIR opt tool used.

// CHECK: @main
module {
  llvm.func @main(%arg0: i64, %arg1: !llvm.ptr) {
    %cst = arith.constant 0.000000e+00 : f64
    %0:2 = scf.execute_region -> (i64, i64) {
      llvm.store %cst, %arg1 : f64, !llvm.ptr
      llvm.br ^bb1
    ^bb1:  // pred: ^bb0
      scf.yield %arg0, %arg0 : i64, i64
    }
    llvm.return
  }
}
