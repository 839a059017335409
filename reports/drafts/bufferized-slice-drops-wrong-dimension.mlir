// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops})' %s | FileCheck %s

// The slice has two dimensions of size 1 with different strides. The type of the subview keeps the
// stride of one, and its verifier takes the other for the one that is kept.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<1x2x1x2xi64>
    %c0 = arith.constant 0 : index
    %extracted_slice = tensor.extract_slice %cst[%c0, 0, 0, 0] [1, 2, 1, 2] [1, 1, 2, 1] : tensor<1x2x1x2xi64> to tensor<1x2x2xi64>
    return
  }
}
