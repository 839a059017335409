// scopefuzz-format: 1
// scopefuzz-pipeline: inline{default-pipeline=}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: an alloca is put in a cycle
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 197562
// scopefuzz-on-main: fails
// scopefuzz-title: A callee's alloca lands in the caller's loop
// scopefuzz-upstream-note: open
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(inline{default-pipeline=})' %s | FileCheck %s

// The failure: 'memref.alloca' in ^bb1 of @f2 is in a cycle, and takes fresh stack on every turn

// CHECK-LABEL: func {{.*}}@f2(
// CHECK: {{bb[0-9]+|scf.while}}
// CHECK-NOT: memref.alloca{{[ (]}}
// CHECK: {{alloca_scope|stacksave|^  [}]$}}
module {
  func.func @f0() {
    %alloca = memref.alloca() : memref<vector<4xi8>>
    return
  }
  func.func @f2() {
    cf.br ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb1
    call @f0() : () -> ()
    %false = arith.constant false
    cf.cond_br %false, ^bb1, ^bb2
  ^bb2:  // pred: ^bb1
    return
  }
}
