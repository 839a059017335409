// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from arith.addi nsw
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 140328
// scopefuzz-on-main: fails
// scopefuzz-title: Merged additions keep their overflow flags
// scopefuzz-upstream-note: open; fix 189164
// scopefuzz-twin: by the pattern AddISubConstantRHS
// scopefuzz-twin: by the pattern AddISubConstantLHS
// scopefuzz-twin: by the pattern SubIRHSAddConstant
// scopefuzz-twin: by the pattern SubILHSAddConstant
// scopefuzz-twin: by the pattern SubIRHSSubConstantRHS
// scopefuzz-twin: by the pattern SubIRHSSubConstantLHS
// scopefuzz-twin: by the pattern SubILHSSubConstantRHS
// scopefuzz-twin: by the pattern SubILHSSubConstantLHS
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// For @main(-5710247810770547145), the output calls @observe(poison (from arith.addi nsw))
// instead of @observe(3513124226084228663).

// CHECK: @main
// CHECK-NOT: arith.addi %{{[^ ,]+}}, %c-9223372036854775808 overflow<nsw> : index
module {
  func.func private @observe(index)
  func.func @main(%arg0: index) {
    %c1 = arith.constant 1 : index
    %0 = arith.addi %c1, %arg0 overflow<nsw> : index
    %c9223372036854775807 = arith.constant 9223372036854775807 : index
    %1 = arith.addi %0, %c9223372036854775807 overflow<nsw> : index
    call @observe(%1) : (index) -> ()
    return
  }
}
