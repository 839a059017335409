// scopefuzz-format: 1
// scopefuzz-pipeline: convert-vector-to-spirv
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 17 19 20
// scopefuzz-other-on: 21
// scopefuzz-upstream: 177825
// scopefuzz-on-main: fixed
// scopefuzz-title: The conversion does not finish on a vector.mask that holds no op
// scopefuzz-upstream-note: fix 180345 merged
// XFAIL: mlir-22
// UNSUPPORTED: mlir-21

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-spirv)' %s | FileCheck %s

// The region of the mask has only its yield, and the mask has no result. The pass never ends on it.

// CHECK: @main
module {
  func.func @main() {
    %cst = arith.constant dense<false> : vector<2xi1>
    vector.mask %cst { vector.yield } : vector<2xi1>
    return
  }
}
