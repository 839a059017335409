// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::Operation::fold, called from mlir::applyPatternsGreedily
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 183797
// scopefuzz-on-main: fixed
// scopefuzz-title: The argument of a dead loop is freed while in use
// scopefuzz-upstream-note: merged
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The failure may come and go, so the test repeats. The compiler crashes in mlir::Operation::fold,
// called from mlir::applyPatternsGreedily.

// CHECK: @main
module {
  func.func private @observe(index)
  func.func @main(%arg0: i16, %arg1: index) {
    %c0_i64 = arith.constant 0 : i64
    %c1 = arith.constant 1 : index
    %false = arith.constant false
    cf.cond_br %false, ^bb1(%c1 : index), ^bb3
  ^bb1(%0: index):  // 2 preds: ^bb0, ^bb2
    %false_0 = arith.constant false
    cf.cond_br %false_0, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    %c0_i16 = arith.constant 0 : i16
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    call @observe(%0) : (index) -> ()
    %c0_i64_1 = arith.constant 0 : i64
    cf.br ^bb1(%0 : index)
  ^bb3:  // 2 preds: ^bb0, ^bb1
    %c0_i64_2 = arith.constant 0 : i64
    %c7926335344172073073_i64 = arith.constant 7926335344172073073 : i64
    %cst = arith.constant 0.000000e+00 : f32
    return
  }
}
