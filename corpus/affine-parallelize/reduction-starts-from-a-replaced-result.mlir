// scopefuzz-format: 1
// scopefuzz-pipeline: affine-parallelize{parallel-reductions}
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::AsmPrinter::Impl::printDialectType, called from mlir::OpAsmPrinter::printFunctionalType
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A parallelized reduction uses the result of a loop that was replaced before it
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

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
