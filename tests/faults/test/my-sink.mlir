// RUN: mlir-opt %s --pass-pipeline="builtin.module(my-sink)" -split-input-file | FileCheck %s

// CHECK-LABEL: func @into_branch
// CHECK: scf.if
// CHECK-NEXT: memref.load
func.func @into_branch(%c: i1, %m: memref<4xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c1] : memref<4xi32>
  %r = scf.if %c -> i32 {
    %sum = arith.addi %v, %x : i32
    scf.yield %sum : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func @past_another_slot
// CHECK: memref.store %arg1
// CHECK-NEXT: memref.load
func.func @past_another_slot(%x: i32, %y: i32) -> i32 {
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  memref.store %y, %b[] : memref<i32>
  %r = arith.muli %v, %y : i32
  return %r : i32
}
