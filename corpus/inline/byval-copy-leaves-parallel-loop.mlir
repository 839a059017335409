// scopefuzz-format: 1
// scopefuzz-pipeline: inline
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: threads share an alloca
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 185399
// scopefuzz-on-main: fixed
// scopefuzz-title: A byval copy leaves a parallel loop
// scopefuzz-upstream-note: merged
// scopefuzz-twin: with call, omp.parallel
// scopefuzz-twin: with omp.parallel
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(inline)' %s | FileCheck %s

// 'llvm.alloca' in @main is outside 'scf.forall', whose threads share it and write it at
// 'llvm.intr.memcpy' in 'scf.forall' in @main.

// CHECK-LABEL: func {{.*}}@main(
// CHECK-NOT: llvm.alloca{{.*}}i32
// CHECK: scf.forall
module {
  func.func @main(%arg0: !llvm.ptr) {
    scf.forall (%arg1) = (0) to (3) step (2) {
      llvm.call @f0(%arg0) : (!llvm.ptr) -> ()
    }
    return
  }
  llvm.func internal @f0(%arg0: !llvm.ptr {llvm.byval = i32}) {
    llvm.return
  }
}
