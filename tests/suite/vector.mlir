// RUN: mlir-opt %s -canonicalize -split-input-file -allow-unregistered-dialect | FileCheck %s
// RUN: mlir-opt %s -convert-vector-to-scf -split-input-file -allow-unregistered-dialect | FileCheck %s --check-prefix=SCF

func.func @lane_of_broadcast(%a: f32) -> f32 {
  %b = vector.broadcast %a : f32 to vector<2x3xf32>
  %r = vector.extract %b[1, 2] : f32 from vector<2x3xf32>
  return %r : f32
}
// -----
func.func @transpose_twice(%v: vector<2x3x4xi32>) -> vector<4x2x3xi32> {
  %0 = vector.transpose %v, [1, 0, 2] : vector<2x3x4xi32> to vector<3x2x4xi32>
  %1 = vector.transpose %0, [2, 1, 0] : vector<3x2x4xi32> to vector<4x2x3xi32>
  return %1 : vector<4x2x3xi32>
}
// -----
func.func @reshape_twice(%v: vector<2x6xf32>) -> vector<3x4xf32> {
  %0 = vector.shape_cast %v : vector<2x6xf32> to vector<12xf32>
  %1 = vector.shape_cast %0 : vector<12xf32> to vector<3x4xf32>
  return %1 : vector<3x4xf32>
}
// -----
func.func @row_that_was_put(%v: vector<3x2xi8>, %r: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.insert %r, %v[1] : vector<2xi8> into vector<3x2xi8>
  %1 = vector.extract %0[1] : vector<2xi8> from vector<3x2xi8>
  return %1 : vector<2xi8>
}
// -----
func.func @known_mask() -> vector<4x3xi1> {
  %c2 = arith.constant 2 : index
  %m = vector.create_mask %c2, %c2 : vector<4x3xi1>
  return %m : vector<4x3xi1>
}
// -----
func.func @shuffle_of_the_first(%a: vector<3xi32>, %b: vector<2xi32>) -> vector<3xi32> {
  %r = vector.shuffle %a, %b [0, 1, 2] : vector<3xi32>, vector<2xi32>
  return %r : vector<3xi32>
}
// -----
func.func @sum_of_one(%v: vector<1xi32>, %a: i32) -> i32 {
  %r = vector.reduction <add>, %v, %a : vector<1xi32> into i32
  return %r : i32
}
// -----
func.func @slice_of_slice(%v: vector<6x4xf32>) -> vector<2xf32> {
  %s = vector.extract_strided_slice %v {offsets = [2], sizes = [3], strides = [1]} : vector<6x4xf32> to vector<3x4xf32>
  %e = vector.extract %s[1] : vector<4xf32> from vector<3x4xf32>
  %r = vector.extract_strided_slice %e {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return %r : vector<2xf32>
}
// -----
func.func @read_within_bounds(%m: memref<4x6xf32>, %p: f32) -> vector<2x3xf32> {
  %c1 = arith.constant 1 : index
  %v = vector.transfer_read %m[%c1, %c1], %p : memref<4x6xf32>, vector<2x3xf32>
  return %v : vector<2x3xf32>
}
// -----
func.func @write_anywhere(%m: memref<?x?xi32>, %v: vector<3x4xi32>, %i: index, %j: index) {
  vector.transfer_write %v, %m[%i, %j] : vector<3x4xi32>, memref<?x?xi32>
  return
}
// -----
func.func @read_what_was_written(%t: tensor<4x4xf32>, %v: vector<2x4xf32>, %p: f32) -> vector<2x4xf32> {
  %c0 = arith.constant 0 : index
  %w = vector.transfer_write %v, %t[%c0, %c0] {in_bounds = [true, true]} : vector<2x4xf32>, tensor<4x4xf32>
  %r = vector.transfer_read %w[%c0, %c0], %p {in_bounds = [true, true]} : tensor<4x4xf32>, vector<2x4xf32>
  return %r : vector<2x4xf32>
}
// -----
func.func @load_under_a_full_mask(%m: memref<?xi32>, %i: index, %p: vector<4xi32>) -> vector<4xi32> {
  %all = vector.constant_mask [4] : vector<4xi1>
  %v = vector.maskedload %m[%i], %all, %p : memref<?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %v : vector<4xi32>
}
// -----
func.func @store_under_no_mask(%m: memref<8xi32>, %i: index, %v: vector<4xi32>) {
  %none = vector.constant_mask [0] : vector<4xi1>
  vector.maskedstore %m[%i], %none, %v : memref<8xi32>, vector<4xi1>, vector<4xi32>
  return
}
// -----
func.func @bits_twice(%v: vector<2xi32>) -> vector<8xi8> {
  %0 = vector.bitcast %v : vector<2xi32> to vector<4xi16>
  %1 = vector.bitcast %0 : vector<4xi16> to vector<8xi8>
  return %1 : vector<8xi8>
}
// -----
func.func @lanes_from_outside() {
  %v = "test.source"() : () -> vector<2x2xi32>
  %t = vector.transpose %v, [0, 1] : vector<2x2xi32> to vector<2x2xi32>
  "test.use"(%t) : (vector<2x2xi32>) -> ()
  return
}
// -----
func.func @no_dimension(%v: vector<f32>) -> f32 {
  %b = vector.broadcast %v : vector<f32> to vector<3xf32>
  %r = vector.extract %b[2] : f32 from vector<3xf32>
  return %r : f32
}
// -----
func.func @reduce_a_unit_dimension(%v: vector<3x1xi32>, %a: vector<3xi32>) -> vector<3xi32> {
  %r = vector.multi_reduction <mul>, %v, %a [1] : vector<3x1xi32> to vector<3xi32>
  return %r : vector<3xi32>
}
