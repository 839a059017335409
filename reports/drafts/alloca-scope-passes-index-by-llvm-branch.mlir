// RUN: mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm)' %s | FileCheck %s

// The output is invalid: 'llvm.br' op operand #0 must be variadic of LLVM dialect-compatible type,
// but got 'index'.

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
