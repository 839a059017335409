// scopefuzz-format: 1
// scopefuzz-pipeline: tosa-layerwise-constant-fold
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::PatternApplicator::matchAndRewrite, called from mlir::applyPatternsGreedily
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 187974
// scopefuzz-on-main: fixed
// scopefuzz-title: Folds of tosa take an unranked result for a ranked one
// scopefuzz-upstream-note: fix 188188
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-layerwise-constant-fold))' %s | FileCheck %s

// The pattern takes the shape of the result's type.

// CHECK: @main
module {
  func.func @main() -> tensor<*xi8> {
    %0 = "tosa.const"() <{values = dense<1> : tensor<2x3x1x1xi8>}> : () -> tensor<2x3x1x1xi8>
    %1 = tosa.transpose %0 {perms = array<i32: 1, 2, 0, 3>} : (tensor<2x3x1x1xi8>) -> tensor<*xi8>
    return %1 : tensor<*xi8>
  }
}
