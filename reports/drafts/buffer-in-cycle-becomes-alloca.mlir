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
