// RUN: mlir-opt %s --pass-pipeline="builtin.module(my-branches)" -split-input-file | FileCheck %s

// CHECK-LABEL: func @same_target
// CHECK: cf.br
func.func @same_target(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^end(%x : i32), ^end(%x : i32)
^end(%r: i32):
  return %r : i32
}

// -----

// CHECK-LABEL: func @negated
// CHECK: cf.cond_br %arg0, ^bb2, ^bb1
func.func @negated(%c: i1, %x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  cf.cond_br %not, ^first, ^second
^first:
  return %x : i32
^second:
  return %y : i32
}

// -----

// CHECK-LABEL: func @known_condition
// CHECK: return %true
func.func @known_condition(%c: i1, %d: i1) -> i1 {
  cf.cond_br %c, ^yes, ^no
^yes:
  return %c : i1
^no:
  return %d : i1
}
