// RUN: mlir-opt -int-range-optimizations -split-input-file %s | FileCheck %s
// RUN: mlir-opt -arith-expand -split-input-file %s | FileCheck %s --check-prefix=EXPAND

func.func @masked_is_small(%a: i32) -> i1 {
  %m = arith.constant 15 : i32
  %k = arith.constant 16 : i32
  %0 = arith.andi %a, %m : i32
  %1 = arith.cmpi ult, %0, %k : i32
  return %1 : i1
}
// -----
func.func @ceiling(%a: i32, %b: i32) -> i32 {
  %r = arith.ceildivui %a, %b : i32
  return %r : i32
}
// -----
func.func @floor(%a: index, %b: index) -> index {
  %r = arith.floordivsi %a, %b : index
  return %r : index
}
// -----
func.func @larger(%a: vector<2x2xi8>, %b: vector<2x2xi8>) -> vector<2x2xi8> {
  %r = arith.maxui %a, %b : vector<2x2xi8>
  return %r : vector<2x2xi8>
}
// -----
func.func @smaller(%a: tensor<4xi16>, %b: tensor<4xi16>) -> tensor<4xi16> {
  %r = arith.minsi %a, %b : tensor<4xi16>
  return %r : tensor<4xi16>
}
// -----
func.func @widened_is_not_negative(%a: i8) -> i1 {
  %z = arith.constant 0 : i32
  %0 = arith.extui %a : i8 to i32
  %1 = arith.cmpi sge, %0, %z : i32
  return %1 : i1
}
