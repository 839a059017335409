// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(buffer-hoisting))' %s | FileCheck %s

// The size is negative only when the branch is not taken. The hoisted allocation is made with it
// all the same.

// CHECK: module {
// CHECK-NEXT: func.func @loop_nested_alloc_dyn_dependency(%arg0: index, %arg1: memref<?xf32>, %arg2: i1) {
// CHECK-NEXT: %0 = scf.if %arg2 -> (memref<?xf32>) {
// CHECK-NEXT: %alloc = memref.alloc(%arg0) : memref<?xf32>
// CHECK-NEXT: scf.yield %alloc : memref<?xf32>
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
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
