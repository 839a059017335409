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
