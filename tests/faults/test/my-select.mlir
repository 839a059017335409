// RUN: mlir-opt %s --pass-pipeline="builtin.module(my-select)" -split-input-file | FileCheck %s

// CHECK-LABEL: func @halve
// CHECK-NOT: scf.if
// CHECK: arith.select
func.func @halve(%c: i1, %x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %r = scf.if %c -> i32 {
    %half = arith.divsi %x, %c2 : i32
    scf.yield %half : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func @store_stays
// CHECK: scf.if
func.func @store_stays(%c: i1, %x: i32, %m: memref<4xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %r = scf.if %c -> i32 {
    %old = memref.load %m[%c1] : memref<4xi32>
    memref.store %x, %m[%c1] : memref<4xi32>
    scf.yield %old : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}
