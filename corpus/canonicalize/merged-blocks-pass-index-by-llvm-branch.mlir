// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize{region-simplify=aggressive}
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: a branch of llvm: operand #N must be variadic of LLVM dialect-compatible type, but got _
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 215036
// scopefuzz-on-main: fixed
// scopefuzz-title: Merged blocks pass an index by llvm.cond_br
// scopefuzz-upstream-note: merged; fixed only in the newer iree-opt
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize{region-simplify=aggressive})' %s | FileCheck %s

// The output is invalid: 'llvm.cond_br' op operand #1 must be variadic of LLVM dialect-compatible
// type, but got 'index'.

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: index) -> index {
    %false = arith.constant false
    llvm.cond_br %false, ^bb2, ^bb1
  ^bb1:  // pred: ^bb0
    return %arg1 : index
  ^bb2:  // pred: ^bb0
    return %arg0 : index
  }
}
