// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(optimize-allocation-liveness))' %s | FileCheck %s

// The output is invalid: operand #0 does not dominate this use.

// CHECK: @main
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<5xi64>
    %0 = memref.realloc %alloc : memref<5xi64> to memref<2xi64>
    %c0 = arith.constant 0 : index
    %1 = memref.load %0[%c0] : memref<2xi64>
    return
  }
}
