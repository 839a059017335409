// scopefuzz-format: 1
// scopefuzz-pipeline: affine-data-copy-generate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: ownership
// scopefuzz-symptom: access to memory that was freed
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The copy back is put after the buffer's deallocation
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate))' %s | FileCheck %s

// The element is copied back from the fast buffer after the buffer itself has been freed.

// CHECK: %[[BUFFER:.*]] = memref.alloc() : memref<4xi32>
// CHECK: memref.dealloc %[[BUFFER]] :
// CHECK-NOT: %[[BUFFER]]{{\[}}
module {
  func.func @main(%arg0: i32) {
    %alloc = memref.alloc() : memref<4xi32>
    affine.store %arg0, %alloc[3] : memref<4xi32>
    memref.dealloc %alloc : memref<4xi32>
    return
  }
}
