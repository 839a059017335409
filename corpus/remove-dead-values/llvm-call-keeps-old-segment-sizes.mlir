// scopefuzz-format: 1
// scopefuzz-pipeline: remove-dead-values
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'llvm.call' op operand count (N) does not match with the total size (N) specified in attribute _
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17
// scopefuzz-upstream: 223154
// scopefuzz-title: llvm.call keeps its old segment sizes
// scopefuzz-upstream-note: merged
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// The output is invalid: 'llvm.call' op operand count (0) does not match with the total size (1)
// specified in attribute 'operandSegmentSizes'.

// CHECK: @main
module {
  llvm.func internal @f1(%arg0: i8) -> i8 attributes {sym_visibility = "private"} {
    %c0_i8 = arith.constant 0 : i8
    llvm.return %c0_i8 : i8
  }
  llvm.func @observe(i8)
  llvm.func @main() {
    %0 = llvm.mlir.constant(0 : i8) : i8
    %1 = llvm.call @f1(%0) : (i8) -> i8
    llvm.call @observe(%1) : (i8) -> ()
    llvm.return
  }
}
