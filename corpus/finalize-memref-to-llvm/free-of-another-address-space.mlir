// scopefuzz-format: 1
// scopefuzz-pipeline: finalize-memref-to-llvm
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: address-space
// scopefuzz-symptom: a call passes a pointer in the wrong address space
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A buffer in another address space is passed to free with no cast
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm)' %s | FileCheck %s

// memref.alloc casts the result of malloc to the buffer's address space. memref.dealloc does not
// cast it back.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: memref<f64, 1>) {
    memref.dealloc %arg0 : memref<f64, 1>
    return
  }
}
