// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-parallelize{parallel-reductions}))' %s | FileCheck %s

// The second loop starts from the result of the first, and both become affine.parallel. The pass
// then crashes.

// CHECK: @main
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = affine.for %arg0 = 1 to 6 iter_args(%arg1 = %c0_i32) -> (i32) {
      %2 = arith.muli %arg1, %c0_i32 : i32
      affine.yield %2 : i32
    }
    %1 = affine.for %arg0 = 0 to 5 iter_args(%arg1 = %0) -> (i32) {
      %2 = arith.addi %arg1, %0 : i32
      affine.yield %2 : i32
    }
    return
  }
}
