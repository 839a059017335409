// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-emulate-narrow-int))' %s | FileCheck %s

// Nine elements of i4 need five bytes. The new size is the number of elements floordiv 2, so the
// last element lies past the end of the allocation.

// CHECK: %[[SIZE:.+]] = arith.constant 5 : index
// CHECK: memref.alloc(%[[SIZE]]) : memref<?xi8>
module {
  func.func @main() {
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %alloc = memref.alloc(%c3, %c3) : memref<?x?xi4>
    %0 = memref.load %alloc[%c2, %c2] : memref<?x?xi4>
    return
  }
}
