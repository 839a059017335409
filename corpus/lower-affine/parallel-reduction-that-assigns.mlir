// scopefuzz-format: 1
// scopefuzz-pipeline: lower-affine
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: LLVM ERROR: Failed to infer result type(s): in mlir::arith::ConstantOp::build, called from mlir::arith::getIdentityValue
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 185250
// scopefuzz-on-main: fixed
// scopefuzz-title: A parallel loop with the reduction assign
// scopefuzz-upstream-note: fix 186189 merged
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(lower-affine)' %s | FileCheck %s

// The compiler crashes: LLVM ERROR: Failed to infer result type(s): in
// mlir::arith::ConstantOp::build, called from mlir::arith::getIdentityValue.

// CHECK: @main
module {
  func.func @main() {
    %c0_i64 = arith.constant 0 : i64
    %0 = affine.parallel (%arg0) = (0) to (1) step (3) reduce ("assign") -> (i64) {
      affine.yield %c0_i64 : i64
    }
    return
  }
}
