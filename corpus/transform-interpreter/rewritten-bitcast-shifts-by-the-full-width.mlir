// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from arith.shli
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: The rewrite of a bitcast of truncated lanes shifts by the full lane width
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// Each result lane is put together from up to four narrow lanes. A lane that needs fewer gets a
// piece of zero, which is shifted left by 8 bits in an i8. That is poison, and so is the whole
// lane.

// CHECK: @main
// CHECK-NOT: arith.shli %{{[^ ,]+}}, %{{[^ ,]+}} : vector<3xi8>
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[15, 22, 29, 36, 43, 50, 57, 64]> : vector<8xi8>
    %0 = arith.trunci %cst : vector<8xi8> to vector<8xi3>
    %1 = vector.bitcast %0 : vector<8xi3> to vector<3xi8>
    %2 = vector.extract %1[2] : i8 from vector<3xi8>
    call @observe(%2) : (i8) -> ()
    return
  }
  func.func private @observe(i8)
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !transform.any_op
    transform.yield 
  }
}
