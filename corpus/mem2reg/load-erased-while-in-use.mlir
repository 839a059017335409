// scopefuzz-format: 1
// scopefuzz-pipeline: mem2reg
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::Operation::fold, called from mlir::OperationFolder::tryToFold
// scopefuzz-fails-on: 17
// scopefuzz-passes-on: 19 20 21 22
// scopefuzz-upstream: 68877
// scopefuzz-on-main: fixed
// scopefuzz-title: A load is erased while in use
// scopefuzz-upstream-note: merged
// XFAIL: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// The compiler crashes in mlir::Operation::fold, called from mlir::OperationFolder::tryToFold (3 of
// 8 runs) The failure comes and goes, so the test repeats.

// CHECK: @main
module {
  func.func @main(%arg0: i32, %arg1: i8, %arg2: i8, %arg3: i32) -> i32 {
    %c6_i8 = arith.constant 6 : i8
    %c-2_i32 = arith.constant -2 : i32
    %alloca = memref.alloca() : memref<i32>
    %0 = memref.load %alloca[] : memref<i32>
    memref.store %0, %alloca[] : memref<i32>
    %1 = memref.load %alloca[] : memref<i32>
    return %1 : i32
  }
}
