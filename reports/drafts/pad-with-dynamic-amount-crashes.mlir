// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-fold-unit-extent-dims)' %s | FileCheck %s

// The amount for the dimension of size 1 is an operand that is a constant 0, so the type of the
// result is dynamic there. The pass crashes when it drops that dimension.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<1x8xi32>
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %padded = tensor.pad %cst low[%c0, 1] high[0, 0] {
    ^bb0(%arg0: index, %arg1: index):
      tensor.yield %c0_i32 : i32
    } : tensor<1x8xi32> to tensor<?x9xi32>
    return
  }
}
