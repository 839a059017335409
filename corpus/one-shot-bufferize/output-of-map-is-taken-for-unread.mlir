// scopefuzz-format: 1
// scopefuzz-pipeline: one-shot-bufferize{bufferize-function-boundaries}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from unwritten memory
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The output of a linalg.map is taken for unread although its body uses it
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries})' %s | FileCheck %s

// The body reads %init, so the new buffer for the result needs a copy of the output operand. It
// gets none.

// CHECK: module {
// CHECK-NEXT: func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
// CHECK-NEXT: %mapped = linalg.map ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<2xi32>)
// CHECK-NEXT: (%in: i32, %init: i32) {
// CHECK-NEXT: %0 = arith.addi %in, %init : i32
// CHECK-NEXT: linalg.yield %0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %mapped, %arg1 : tensor<2xi32>, tensor<2xi32>
// CHECK-NEXT: }
// CHECK-NEXT: }
module {
  func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
    %mapped = linalg.map ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<2xi32>)
      (%in: i32, %init: i32) {
        %0 = arith.addi %in, %init : i32
        linalg.yield %0 : i32
      }
    return %mapped, %arg1 : tensor<2xi32>, tensor<2xi32>
  }
}
