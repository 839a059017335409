// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(async-runtime-ref-counting)' %s > %t.2
// RUN: diff %t.1 %t.2

// The value must be dropped on two edges into the same block, and each edge gets a new block. Which
// of the two comes first varies between runs.

module {
  func.func @async_execute_fn_1(%arg0: !async.value<i64>, %arg1: i1, %arg2: !async.coro.state, %arg3: !async.coro.handle) {
    async.coro.suspend %arg2, ^bb9, ^bb1, ^bb8
  ^bb1:
    async.coro.suspend %arg2, ^bb9, ^bb2, ^bb8
  ^bb2:
    cf.cond_br %arg1, ^bb7, ^bb3
  ^bb3:
    async.coro.suspend %arg2, ^bb9, ^bb4, ^bb8
  ^bb4:
    cf.cond_br %arg1, ^bb7, ^bb5
  ^bb5:
    async.runtime.await_and_resume %arg0, %arg3 : !async.value<i64>
    async.coro.suspend %arg2, ^bb9, ^bb6, ^bb8
  ^bb6:
    return
  ^bb7:
    return
  ^bb8:
    return
  ^bb9:
    return
  }
}
