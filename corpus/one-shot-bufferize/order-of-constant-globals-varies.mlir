// scopefuzz-format: 1
// scopefuzz-pipeline: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0}
// scopefuzz-kind: hazard
// scopefuzz-oracle: determinism
// scopefuzz-symptom: the output differs between runs
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 184722
// scopefuzz-on-main: fixed
// scopefuzz-title: The order of the globals for constants varies
// scopefuzz-upstream-note: merged
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s > %t.2
// RUN: diff %t.1 %t.2

// The failure comes and goes, so the test repeats. The output must be the same on every run.

module {
  func.func @f0() {
    %cst = arith.constant dense<[[-2147483648, -2147483647, 268435455], [7, 2, 1]]> : tensor<2x3xi32>
    return
  }
  func.func @f1() {
    %cst = arith.constant dense<[[1, -1, 2147483647], [536870911, -1, -2]]> : tensor<2x3xi32>
    return
  }
}
