// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a shape that its type rules out
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 217361
// scopefuzz-on-main: fixed
// scopefuzz-title: A tensor slice that drops one of two unit dimensions is taken to drop the other
// scopefuzz-upstream-note: merged; fixed only in the newer iree-opt
// scopefuzz-twin: a value's sizes contradict the static shape of its type, with tensor.parallel_insert_slice
// scopefuzz-twin: a value's sizes contradict the static shape of its type, with tensor.insert_slice
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// For @main(), the output has undefined behaviour: a value's sizes contradict the static shape of
// its type at 'tensor.cast' in @main.

// CHECK: @main
// CHECK-NOT: tensor.cast %{{[^ ,]+}} : tensor<1x?xi32> to tensor<?x1xi32>
module {
  func.func private @observe(i32)
  func.func @main() {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0> : tensor<1x4x1xi32>
    %c4 = arith.constant 4 : index
    %extracted_slice = tensor.extract_slice %cst[0, 0, %c0] [1, %c4, 1] [2, 1, 1] : tensor<1x4x1xi32> to tensor<1x?xi32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %cst[0, 0, %c0] [1, %c4, 1] [2, 1, 1] : tensor<1x?xi32> into tensor<1x4x1xi32>
    %extracted = tensor.extract %inserted_slice[%c0, %c0, %c0] : tensor<1x4x1xi32>
    call @observe(%extracted) : (i32) -> ()
    return
  }
}
