// scopefuzz-format: 1
// scopefuzz-pipeline: promote-buffers-to-stack
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: an alloca is put in a cycle
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A buffer in a cycle of blocks becomes an alloca
// scopefuzz-twin: with branch
// scopefuzz-twin: with scf.while
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(promote-buffers-to-stack))' %s | FileCheck %s

// The allocation is in a cycle of blocks. As an alloca it takes more stack in each iteration, and a
// long loop overflows the stack.

// CHECK-LABEL: func {{.*}}@main(
// CHECK: {{bb[0-9]+|scf.while}}
// CHECK-NOT: memref.alloca{{[ (]}}
// CHECK: {{alloca_scope|stacksave|^  [}]$}}
module {
  func.func @main() {
    cf.br ^bb1
  ^bb1:
    %alloc = memref.alloc() : memref<index>
    %false = arith.constant false
    cf.cond_br %false, ^bb1, ^bb2
  ^bb2:
    return
  }
}
