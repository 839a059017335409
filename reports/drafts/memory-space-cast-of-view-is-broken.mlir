// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The result of the cast has an offset, and gets a type without one. Its operand is a subview,
// whose type stays as it is.

// CHECK: @main
module {
  func.func @main(%arg0: memref<5xi32>) {
    %subview = memref.subview %arg0[1] [1] [1] : memref<5xi32> to memref<1xi32, strided<[1], offset: 1>>
    %memspacecast = memref.memory_space_cast %subview : memref<1xi32, strided<[1], offset: 1>> to memref<1xi32, strided<[1], offset: 1>, 1>
    return
  }
}
