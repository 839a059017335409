// RUN: mlir-opt '--pass-pipeline=builtin.module(normalize-memrefs)' %s | FileCheck %s

// The output is invalid: 'memref.memory_space_cast' op operand type 'memref<1xi32, strided<[1],
// offset: 1>>' and result type 'memref<2xi32, 1>' are cast incompatible.

// CHECK: @main
module {
  func.func @main(%arg0: memref<5xi32>) {
    %subview = memref.subview %arg0[1] [1] [1] : memref<5xi32> to memref<1xi32, strided<[1], offset: 1>>
    %memspacecast = memref.memory_space_cast %subview : memref<1xi32, strided<[1], offset: 1>> to memref<1xi32, strided<[1], offset: 1>, 1>
    return
  }
}
