// Only the reference target has this pass.
// RUN: my-opt %s -simplify -split-input-file | FileCheck %s

llvm.func @frozen_constant(%a: i32) -> i32 {
  %c = llvm.mlir.constant(3 : i32) : i32
  %s = llvm.add %a, %c : i32
  %f = llvm.freeze %c : i32
  %r = llvm.xor %f, %a : i32
  llvm.return %r : i32
}
// -----
llvm.func @masked_extension(%a: i16) -> i32 {
  %c = llvm.mlir.constant(255 : i16) : i16
  %m = llvm.and %a, %c : i16
  %r = llvm.zext %m : i16 to i32
  llvm.return %r : i32
}
// -----
llvm.func @forward(%p: !llvm.ptr) -> i32 {
  %q = llvm.getelementptr inbounds %p[4] : (!llvm.ptr) -> !llvm.ptr, i32
  %r = llvm.getelementptr inbounds %q[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %v = llvm.load %r : !llvm.ptr -> i32
  llvm.return %v : i32
}
// -----
llvm.func @move_apart(%p: !llvm.ptr) {
  %n = llvm.mlir.constant(8 : i64) : i64
  %q = llvm.getelementptr %p[8] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memmove"(%q, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}
// -----
llvm.func @loosely_aligned(%a: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  llvm.store %a, %p {alignment = 1 : i64} : i32, !llvm.ptr
  %v = llvm.load %p {alignment = 1 : i64} : !llvm.ptr -> i32
  llvm.return %v : i32
}
// -----
func.func @equals_two(%a: i32) -> i1 {
  %c = arith.constant 2 : i32
  %r = arith.cmpi eq, %a, %c : i32
  return %r : i1
}
