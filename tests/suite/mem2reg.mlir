// RUN: mlir-opt %s --pass-pipeline='builtin.module(any(mem2reg))' --split-input-file | FileCheck %s

llvm.func @stored_and_loaded(%a: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %p : i32, !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
// -----
llvm.func @overwritten(%a: i64, %b: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  llvm.store %a, %p : i64, !llvm.ptr
  llvm.store %b, %p : i64, !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i64
  llvm.return %v : i64
}
// -----
llvm.func @diamond(%c: i1, %a: i32, %b: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.cond_br %c, ^left, ^right
^left:
  llvm.store %a, %p : i32, !llvm.ptr
  llvm.br ^join
^right:
  llvm.store %b, %p : i32, !llvm.ptr
  llvm.br ^join
^join:
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
// -----
llvm.func internal @hidden(%q: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %one, %p : i32, !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.store %v, %q : i32, !llvm.ptr
  llvm.return
}
// -----
func.func @standard_slot(%a: f32) -> f32 {
  %m = memref.alloca() : memref<f32>
  memref.store %a, %m[] : memref<f32>
  %v = memref.load %m[] : memref<f32>
  return %v : f32
}
// -----
llvm.func @keep(!llvm.ptr)
llvm.func @escapes(%a: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %p : i32, !llvm.ptr
  llvm.call @keep(%p) : (!llvm.ptr) -> ()
  llvm.return
}
// -----
func.func @two_slots(%a: i32, %b: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  %n = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  memref.store %b, %n[] : memref<i32>
  %x = memref.load %m[] : memref<i32>
  %y = memref.load %n[] : memref<i32>
  %r = arith.subi %x, %y : i32
  return %r : i32
}
