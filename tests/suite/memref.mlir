// RUN: mlir-opt %s -canonicalize -split-input-file -allow-unregistered-dialect | FileCheck %s
// RUN: mlir-opt --fold-memref-alias-ops --split-input-file --allow-unregistered-dialect %s -o - | FileCheck %s
// RUN: mlir-opt --expand-strided-metadata --split-input-file --allow-unregistered-dialect < %s | FileCheck %s

func.func @static_size(%m: memref<3x?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %d = memref.dim %m, %c0 : memref<3x?xf32>
  return %d : index
}
// -----
func.func @load_through_cast(%m: memref<5xi32>, %i: index) -> i32 {
  %c = memref.cast %m : memref<5xi32> to memref<?xi32>
  %v = memref.load %c[%i] : memref<?xi32>
  return %v : i32
}
// -----
func.func @cast_there_and_back(%m: memref<?x?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c = memref.cast %m : memref<?x?xi32> to memref<3x5xi32>
  %d = memref.cast %c : memref<3x5xi32> to memref<?x5xi32>
  %v = memref.load %d[%c0, %c0] : memref<?x5xi32>
  return %v : i32
}
// -----
func.func @constant_size() {
  %n = arith.constant 6 : index
  %m = memref.alloc(%n) : memref<?xf32>
  "test.use"(%m) : (memref<?xf32>) -> ()
  return
}
// -----
func.func @unused_buffer(%n: index) {
  %m = memref.alloc(%n) : memref<?xi8>
  memref.dealloc %m : memref<?xi8>
  return
}
// -----
func.func @load_of_subview(%m: memref<10x20xf32>, %a: index, %b: index, %i: index, %j: index) -> f32 {
  %s = memref.subview %m[%a, %b] [3, 3] [2, 3] : memref<10x20xf32> to memref<3x3xf32, strided<[40, 3], offset: ?>>
  %v = memref.load %s[%i, %j] : memref<3x3xf32, strided<[40, 3], offset: ?>>
  return %v : f32
}
// -----
func.func @store_to_subview(%m: memref<?x?xf32, strided<[?, ?], offset: ?>>, %a: index, %n: index, %k: index, %i: index, %v: f32) {
  %s = memref.subview %m[%a, 0] [%n, 1] [%k, 1] : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?xf32, strided<[?], offset: ?>>
  memref.store %v, %s[%i] : memref<?xf32, strided<[?], offset: ?>>
  return
}
// -----
func.func @whole_subview(%m: memref<4x4xi32, strided<[16, 2], offset: 5>>) -> i32 {
  %c1 = arith.constant 1 : index
  %s = memref.subview %m[0, 0] [4, 4] [1, 1] : memref<4x4xi32, strided<[16, 2], offset: 5>> to memref<4x4xi32, strided<[16, 2], offset: 5>>
  %v = memref.load %s[%c1, %c1] : memref<4x4xi32, strided<[16, 2], offset: 5>>
  return %v : i32
}
// -----
func.func @returned_view(%m: memref<8x8xf32>) -> memref<?x2xf32, strided<[8, 1], offset: ?>> {
  %c3 = arith.constant 3 : index
  %s = memref.subview %m[%c3, 1] [%c3, 2] [1, 1] : memref<8x8xf32> to memref<?x2xf32, strided<[8, 1], offset: ?>>
  return %s : memref<?x2xf32, strided<[8, 1], offset: ?>>
}
// -----
func.func @load_of_expanded(%m: memref<12xi64>, %i: index, %j: index) -> i64 {
  %e = memref.expand_shape %m [[0, 1]] output_shape [3, 4] : memref<12xi64> into memref<3x4xi64>
  %v = memref.load %e[%i, %j] : memref<3x4xi64>
  return %v : i64
}
// -----
func.func @collapse_then_expand(%m: memref<2x6xf32>) -> memref<2x6xf32> {
  %c = memref.collapse_shape %m [[0, 1]] : memref<2x6xf32> into memref<12xf32>
  %e = memref.expand_shape %c [[0, 1]] output_shape [2, 6] : memref<12xf32> into memref<2x6xf32>
  return %e : memref<2x6xf32>
}
// -----
func.func @copy_to_itself(%m: memref<?xf32>) {
  memref.copy %m, %m : memref<?xf32> to memref<?xf32>
  return
}
// -----
func.func @copy_through_cast(%a: memref<7xi16>, %b: memref<7xi16>) {
  %c = memref.cast %a : memref<7xi16> to memref<7xi16, strided<[?], offset: ?>>
  memref.copy %c, %b : memref<7xi16, strided<[?], offset: ?>> to memref<7xi16>
  return
}
// -----
func.func @metadata(%m: memref<5x?xf32, strided<[64, 1], offset: 2>>) -> (index, index, index) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<5x?xf32, strided<[64, 1], offset: 2>> -> memref<f32>, index, index, index, index, index
  return %offset, %sizes#1, %strides#0 : index, index, index
}
// -----
func.func @large(%m: memref<1024x1024xf32>, %i: index) -> f32 {
  %s = memref.subview %m[500, 0] [1, 1024] [1, 1] : memref<1024x1024xf32> to memref<1024xf32, strided<[1], offset: 512000>>
  %v = memref.load %s[%i] : memref<1024xf32, strided<[1], offset: 512000>>
  return %v : f32
}
// -----
func.func @buffer_from_outside(%i: index) -> i32 {
  %m = "test.buffer"() : () -> memref<4xi32>
  %c = memref.cast %m : memref<4xi32> to memref<?xi32>
  %v = memref.load %c[%i] : memref<?xi32>
  return %v : i32
}
// -----
func.func @unranked(%m: memref<2x2xf32>) -> index {
  %u = memref.cast %m : memref<2x2xf32> to memref<*xf32>
  %c = memref.cast %u : memref<*xf32> to memref<2x2xf32>
  %r = memref.rank %c : memref<2x2xf32>
  return %r : index
}
// -----
func.func @scope_without_allocas(%a: i32) -> i32 {
  %r = memref.alloca_scope -> i32 {
    %0 = arith.addi %a, %a : i32
    memref.alloca_scope.return %0 : i32
  }
  return %r : i32
}
// -----
memref.global "private" constant @table : memref<2xi32> = dense<[4, 9]>
func.func @size_of_a_global() -> index {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @table : memref<2xi32>
  %d = memref.dim %g, %c0 : memref<2xi32>
  return %d : index
}
// -----
func.func @in_another_space(%m: memref<4xf32, 3>, %v: f32) {
  %c1 = arith.constant 1 : index
  %c = memref.cast %m : memref<4xf32, 3> to memref<?xf32, 3>
  memref.store %v, %c[%c1] : memref<?xf32, 3>
  return
}
