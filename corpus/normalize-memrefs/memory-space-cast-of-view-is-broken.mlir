// scopefuzz-format: 1
// scopefuzz-pipeline: normalize-memrefs
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'memref.memory_space_cast' op operand type _ and result type _ are cast incompatible
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The result of a memory_space_cast is normalized, and its operand is not
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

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
