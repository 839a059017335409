// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-emulate-narrow-int))' %s | FileCheck %s

// The five lanes of i4 are two bytes and a half, but the emulation casts them to a vector of whole
// bytes.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<[-8, -7, -6, -5, -4]> : vector<5xi4>
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<1x8xi4>
    vector.store %cst, %alloc[%c0, %c0] : memref<1x8xi4>, vector<5xi4>
    return
  }
}
