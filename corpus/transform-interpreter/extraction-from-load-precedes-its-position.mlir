// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An extraction from a load becomes a load before its position is computed
// scopefuzz-upstream-note: 148245 is alike
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The scalar load is put where the vector load was. The position of the extraction is computed only
// after that.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%i: index, %m: memref<4x4xi64>) -> i64 {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %0 = vector.load %m[%c0, %c0] : memref<4x4xi64>, vector<3xi64>
    %1 = arith.remui %i, %c3 : index
    %2 = vector.extract %0[%1] : i64 from vector<3xi64>
    return %2 : i64
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.sink_mem_ops
    } : !transform.any_op
    transform.yield
  }
}
