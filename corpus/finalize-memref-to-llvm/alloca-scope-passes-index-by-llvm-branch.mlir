// scopefuzz-format: 1
// scopefuzz-pipeline: finalize-memref-to-llvm
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: a branch of llvm: operand #N must be variadic of LLVM dialect-compatible type, but got _
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An alloca_scope passes an index by llvm.br
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm)' %s | FileCheck %s

// The scope is lowered to blocks, and its result is passed on by llvm.br. The result keeps the type
// index, which that op does not take.

// CHECK: @f0
module {
  func.func @f0() {
    %c0 = arith.constant 0 : index
    %0 = memref.alloca_scope  -> (index) {
      memref.alloca_scope.return %c0 : index
    }
    return
  }
}
