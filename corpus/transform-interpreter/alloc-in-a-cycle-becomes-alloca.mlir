// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: an alloca is put in a cycle
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An allocation in a cycle of blocks becomes an alloca
// scopefuzz-limit: The patterns are documented to make an alloca in the same scope
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The alloca takes more stack in each iteration.

// CHECK-LABEL: func {{.*}}@main(
// CHECK: {{bb[0-9]+|scf.while}}
// CHECK-NOT: memref.alloca{{[ (]}}
// CHECK: {{alloca_scope|stacksave|^  [}]$}}
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %false = arith.constant false
    %c0 = arith.constant 0 : index
    cf.br ^bb1
  ^bb1:
    cf.cond_br %false, ^bb2, ^bb3
  ^bb2:
    %alloc = memref.alloc() : memref<1xindex>
    memref.store %c0, %alloc[%c0] : memref<1xindex>
    memref.dealloc %alloc : memref<1xindex>
    cf.br ^bb1
  ^bb3:
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.memref.alloc_to_alloca
    } : !transform.any_op
    transform.yield 
  }
}
