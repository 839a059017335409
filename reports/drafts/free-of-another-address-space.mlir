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
