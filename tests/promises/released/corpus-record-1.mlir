// scopefuzz-format: 1
// scopefuzz-pipeline: mem2reg
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use in a branch
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: 193708
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// This must give valid IR. The failure: operand #0 of 'cf.br' in ^bb0 of @entry is 'ub.poison' in
// ^bb1 of @entry, which does not dominate it

// CHECK: @entry
func.func @entry(%x: i64, %p: i1, %q: i1) -> i64 {
  cf.br ^head
^head:
  %slot = memref.alloca() : memref<i64>
  cf.cond_br %p, ^set, ^join
^set:
  memref.store %x, %slot[] : memref<i64>
  cf.br ^join
^join:
  %v = memref.load %slot[] : memref<i64>
  cf.cond_br %q, ^head, ^exit
^exit:
  return %v : i64
}
