// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-emulate-narrow-int))' %s | FileCheck %s

// Nine elements of i4 need five bytes. The new size is the number of elements floordiv 2, so the
// last element lies past the end of the allocation.

// CHECK: module {
// CHECK-NEXT: func.func @memref_load_i4_dynamic(%arg0: index, %arg1: index) {
// CHECK-NEXT: %alloc = memref.alloc(%arg0, %arg0) : memref<?x?xi4>
// CHECK-NEXT: %0 = memref.load %alloc[%arg1, %arg1] : memref<?x?xi4>
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
module {
  func.func @memref_load_i4_dynamic(%arg0: index, %arg1: index) {
    %alloc = memref.alloc(%arg0, %arg0) : memref<?x?xi4>
    %0 = memref.load %alloc[%arg1, %arg1] : memref<?x?xi4>
    return
  }
}
