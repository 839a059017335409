// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The declaration gets a buffer with no layout. The subview that the call passes cannot be
// normalized and keeps its type, so the call no longer fits.

// CHECK: @f1
module {
  func.func @f1(%arg0: memref<4xi64>) {
    %subview = memref.subview %arg0[3] [1] [1] : memref<4xi64> to memref<1xi64, strided<[1], offset: 3>>
    call @swap2(%subview) : (memref<1xi64, strided<[1], offset: 3>>) -> ()
    return
  }
  func.func private @swap2(memref<1xi64, strided<[1], offset: 3>>)
}
