// scopefuzz-format: 1
// scopefuzz-pipeline: sroa
// scopefuzz-kind: hazard
// scopefuzz-oracle: determinism
// scopefuzz-symptom: the output differs between runs
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 192087
// scopefuzz-on-main: fixed
// scopefuzz-title: The order of new slots varies
// scopefuzz-upstream-note: merged
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s > %t.2
// RUN: diff %t.1 %t.2

// The failure comes and goes, so the test repeats. The output must be the same on every run.

module {
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.struct<(i32, struct<(i32, i8)>, i8)> : (i64) -> !llvm.ptr
    %2 = llvm.mlir.constant(16 : i64) : i64
    "llvm.intr.memcpy"(%arg0, %1, %2) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return
  }
}
