// RUN: mlir-opt %s -inline -split-input-file -allow-unregistered-dialect | FileCheck %s

func.func private @square(%a: i32) -> i32 {
  %r = arith.muli %a, %a : i32
  return %r : i32
}
func.func @calls_square(%a: i32) -> i32 {
  %r = call @square(%a) : (i32) -> i32
  return %r : i32
}
// -----
llvm.func @first_of(%p: !llvm.ptr {llvm.byval = i64}) -> i64 {
  %v = llvm.load %p : !llvm.ptr -> i64
  llvm.return %v : i64
}
llvm.func @passes_by_value(%p: !llvm.ptr, %a: i64) -> i64 {
  %r = llvm.call @first_of(%p) : (!llvm.ptr) -> i64
  llvm.return %r : i64
}
// -----
llvm.func @with_a_slot(%a: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %p : i32, !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
func.func @calls_with_a_slot(%a: i32) {
  %r = llvm.call @with_a_slot(%a) : (i32) -> i32
  return
}
// -----
func.func private @pick(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  return %a : i32
^b:
  return %b : i32
}
func.func @calls_pick(%c: i1, %a: i32, %b: i32) -> i32 {
  %r = call @pick(%c, %a, %b) : (i1, i32, i32) -> i32
  %s = arith.addi %r, %a : i32
  return %s : i32
}
// -----
func.func private @double(%t: tensor<?xi32>) -> tensor<?xi32> {
  %r = arith.addi %t, %t : tensor<?xi32>
  return %r : tensor<?xi32>
}
func.func @calls_double(%t: tensor<?xi32>) -> tensor<?xi32> {
  %r = call @double(%t) : (tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
// -----
func.func private @clear(%m: memref<?xi32>, %i: index) {
  %z = arith.constant 0 : i32
  memref.store %z, %m[%i] : memref<?xi32>
  return
}
func.func @calls_clear(%m: memref<?xi32>, %i: index) {
  call @clear(%m, %i) : (memref<?xi32>, index) -> ()
  return
}
