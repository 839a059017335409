// RUN: mlir-opt %s -split-input-file -canonicalize -allow-unregistered-dialect | FileCheck %s
// DEFINE: %{options} = allow-unknown-ops bufferize-function-boundaries
// DEFINE: %{compile} = mlir-opt %s -split-input-file -allow-unregistered-dialect -one-shot-bufferize="%{options}"
// RUN: %{compile} | FileCheck %s --check-prefix=BUFFERS

func.func @casts(%t: tensor<?x?xi32>) -> tensor<2x7xi32> {
  %0 = tensor.cast %t : tensor<?x?xi32> to tensor<2x?xi32>
  %1 = tensor.cast %0 : tensor<2x?xi32> to tensor<2x7xi32>
  return %1 : tensor<2x7xi32>
}
// -----
func.func @element_of_elements(%a: f32, %b: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %t = tensor.from_elements %a, %b : tensor<2xf32>
  %v = tensor.extract %t[%c1] : tensor<2xf32>
  return %v : f32
}
// -----
func.func @insert_then_read_the_old(%t: tensor<?xf32>, %v: f32, %i: index) -> (tensor<?xf32>, f32) {
  %n = tensor.insert %v into %t[%i] : tensor<?xf32>
  %o = tensor.extract %t[%i] : tensor<?xf32>
  return %n, %o : tensor<?xf32>, f32
}
// -----
func.func @whole_slice(%t: tensor<3x4xi8>) -> tensor<3x4xi8> {
  %s = tensor.extract_slice %t[0, 0] [3, 4] [1, 1] : tensor<3x4xi8> to tensor<3x4xi8>
  return %s : tensor<3x4xi8>
}
// -----
func.func @slice_with_constants(%t: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %s = tensor.extract_slice %t[%c1, %c2] [%c2, %n] [%c1, %c1] : tensor<?x?xf32> to tensor<?x?xf32>
  return %s : tensor<?x?xf32>
}
// -----
func.func @put_back(%t: tensor<?xi32>, %at: index, %n: index) -> tensor<?xi32> {
  %s = tensor.extract_slice %t[%at] [%n] [1] : tensor<?xi32> to tensor<?xi32>
  %r = tensor.insert_slice %s into %t[%at] [%n] [1] : tensor<?xi32> into tensor<?xi32>
  return %r : tensor<?xi32>
}
// -----
func.func @insert_of_cast(%s: tensor<2xf32>, %t: tensor<?xf32>, %at: index, %n: index) -> tensor<?xf32> {
  %c = tensor.cast %s : tensor<2xf32> to tensor<?xf32>
  %r = tensor.insert_slice %c into %t[%at] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}
// -----
func.func @size_of_empty(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %t = tensor.empty(%n) : tensor<?xf32>
  %d = tensor.dim %t, %c0 : tensor<?xf32>
  return %d : index
}
// -----
func.func @collapse_twice(%t: tensor<2x?x3xf32>) -> tensor<?xf32> {
  %0 = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x?x3xf32> into tensor<?x3xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  return %1 : tensor<?xf32>
}
// -----
func.func @expand_then_collapse(%t: tensor<?xi32>, %n: index) -> tensor<?xi32> {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : tensor<?xi32> into tensor<?x2xi32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x2xi32> into tensor<?xi32>
  return %1 : tensor<?xi32>
}
// -----
func.func @pad_by_constants(%t: tensor<3xf32>, %v: f32) -> tensor<?xf32> {
  %c2 = arith.constant 2 : index
  %p = tensor.pad %t low[%c2] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<?xf32>
  return %p : tensor<?xf32>
}
// -----
func.func @element_of_generated(%n: index, %i: index) -> index {
  %t = tensor.generate %n {
  ^bb0(%k: index):
    %0 = arith.muli %k, %k : index
    tensor.yield %0 : index
  } : tensor<?xindex>
  %v = tensor.extract %t[%i] : tensor<?xindex>
  return %v : index
}
// -----
func.func @splat_of_constant() -> tensor<4xi32> {
  %c = arith.constant 6 : i32
  %t = tensor.splat %c : tensor<4xi32>
  return %t : tensor<4xi32>
}
// -----
func.func @element_of_fill(%t: tensor<?x?xf32>, %v: f32, %i: index) -> f32 {
  %f = linalg.fill ins(%v : f32) outs(%t : tensor<?x?xf32>) -> tensor<?x?xf32>
  %e = tensor.extract %f[%i, %i] : tensor<?x?xf32>
  return %e : f32
}
// -----
func.func @matmul_of_casts(%a: tensor<2x3xi32>, %b: tensor<?x?xi32>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %d = tensor.cast %a : tensor<2x3xi32> to tensor<?x?xi32>
  %r = linalg.matmul ins(%d, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
// -----
#same = affine_map<(d0) -> (d0)>
func.func @generic_that_copies(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]} ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
// -----
func.func @transpose_twice(%a: tensor<2x5xi32>, %b: tensor<5x2xi32>) -> tensor<2x5xi32> {
  %0 = linalg.transpose ins(%a : tensor<2x5xi32>) outs(%b : tensor<5x2xi32>) permutation = [1, 0]
  %1 = linalg.transpose ins(%0 : tensor<5x2xi32>) outs(%a : tensor<2x5xi32>) permutation = [1, 0]
  return %1 : tensor<2x5xi32>
}
// -----
func.func @tensor_from_outside(%i: index) -> f32 {
  %t = "test.source"() : () -> tensor<5xf32>
  %c = tensor.cast %t : tensor<5xf32> to tensor<?xf32>
  %v = tensor.extract %c[%i] : tensor<?xf32>
  "test.use"(%c) : (tensor<?xf32>) -> ()
  return %v : f32
}
// -----
func.func @no_dimension(%t: tensor<i32>, %v: i32) -> i32 {
  %n = tensor.insert %v into %t[] : tensor<i32>
  %e = tensor.extract %n[] : tensor<i32>
  return %e : i32
}
// -----
func.func @concat_of_one(%t: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %r = tensor.concat dim(0) %t : (tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
