// RUN: mlir-opt %s -split-input-file -linalg-generalize-named-ops -linalg-fuse-elementwise-ops | FileCheck %s
// RUN: mlir-opt %s -split-input-file -convert-linalg-to-loops | FileCheck %s --check-prefix=LOOPS

func.func @add_then_multiply(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.add ins(%a, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%a : tensor<?x?xi32>) -> tensor<?x?xi32>
  %1 = linalg.mul ins(%0, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%a : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %1 : tensor<?x?xi32>
}
// -----
func.func @matmul(%a: memref<2x3xi32>, %b: memref<3x4xi32>, %c: memref<2x4xi32>) {
  linalg.matmul ins(%a, %b : memref<2x3xi32>, memref<3x4xi32>) outs(%c : memref<2x4xi32>)
  return
}
// -----
func.func @dot(%a: memref<?xf32, strided<[1], offset: ?>>, %b: memref<?xf32, strided<[?], offset: ?>>, %c: memref<f32>) {
  linalg.dot ins(%a, %b : memref<?xf32, strided<[1], offset: ?>>, memref<?xf32, strided<[?], offset: ?>>) outs(%c : memref<f32>)
  return
}
// -----
func.func @fill(%m: memref<?x?xi16, strided<[?, 1], offset: ?>>, %v: i16) {
  linalg.fill ins(%v : i16) outs(%m : memref<?x?xi16, strided<[?, 1], offset: ?>>)
  return
}
// -----
func.func @matvec(%a: memref<?x?xi32>, %x: memref<?xi32>, %y: memref<?xi32>) {
  linalg.matvec ins(%a, %x : memref<?x?xi32>, memref<?xi32>) outs(%y : memref<?xi32>)
  return
}
// -----
func.func @copy(%a: memref<3xf64>, %b: memref<3xf64>) {
  linalg.copy ins(%a : memref<3xf64>) outs(%b : memref<3xf64>)
  return
}
// -----
func.func @convolution(%in: memref<?xi32>, %filter: memref<?xi32>, %out: memref<?xi32>) {
  linalg.conv_1d ins(%in, %filter : memref<?xi32>, memref<?xi32>) outs(%out : memref<?xi32>)
  return
}
// -----
func.func @row_sums(%a: tensor<3x4xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.reduce { arith.addi } ins(%a : tensor<3x4xi32>) outs(%init : tensor<3xi32>) dimensions = [1]
  return %r : tensor<3xi32>
}
