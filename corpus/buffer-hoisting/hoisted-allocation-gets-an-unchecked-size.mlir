// scopefuzz-format: 1
// scopefuzz-pipeline: buffer-hoisting
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a negative size
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An allocation is hoisted out of the branch that guards its size
// scopefuzz-limit: The pass exists to move allocations out of branches
// scopefuzz-twin: a negative size, with test.region_if
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(buffer-hoisting))' %s | FileCheck %s

// The size is negative only when the branch is not taken. The hoisted allocation is made with it
// all the same.

// CHECK: scf.if
// CHECK: memref.alloc
module {
  func.func @loop_nested_alloc_dyn_dependency(%arg0: index, %arg1: memref<?xf32>, %arg2: i1) {
    %0 = scf.if %arg2 -> (memref<?xf32>) {
      %alloc = memref.alloc(%arg0) : memref<?xf32>
      scf.yield %alloc : memref<?xf32>
    } else {
      scf.yield %arg1 : memref<?xf32>
    }
    return
  }
}
