// RUN: mlir-opt %s -canonicalize="test-convergence" --split-input-file -allow-unregistered-dialect | FileCheck %s
// RUN: mlir-opt %s -split-input-file -allow-unregistered-dialect \
// RUN:   -pass-pipeline='builtin.module(func.func(cse))' | FileCheck %s --check-prefix=CSE

// CHECK-LABEL: @add_zero
// CHECK-NEXT: return %arg0
func.func @add_zero(%a: i32) -> i32 {
  %z = arith.constant 0 : i32
  %r = arith.addi %a, %z : i32
  return %r : i32
}
// -----
func.func @two_constants(%a: index) -> index {
  %p = arith.constant 11 : index
  %q = arith.constant 31 : index
  %0 = arith.addi %a, %p : index
  %1 = arith.subi %q, %0 : index
  return %1 : index
}
// -----
func.func private @private_times_one(%a: i64) -> i64 {
  %one = arith.constant 1 : i64
  %r = arith.muli %one, %a : i64
  return %r : i64
}
// -----
func.func @xor_self(%a: vector<2x3xi16>) -> vector<2x3xi16> {
  %r = arith.xori %a, %a : vector<2x3xi16>
  return %r : vector<2x3xi16>
}
// -----
func.func @tensor_or_zero(%a: tensor<5xi8>) -> tensor<5xi8> {
  %z = arith.constant dense<0> : tensor<5xi8>
  %r = arith.ori %a, %z : tensor<5xi8>
  return %r : tensor<5xi8>
}
// -----
func.func @dynamic_and_self(%a: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %r = arith.andi %a, %a : tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}
// -----
func.func @select_same(%c: i1, %a: f32) -> f32 {
  %r = arith.select %c, %a, %a : f32
  return %r : f32
}
// -----
func.func @select_of_not(%c: i1, %a: i32, %b: i32) -> i32 {
  %t = arith.constant true
  %n = arith.xori %c, %t : i1
  %r = arith.select %n, %a, %b : i32
  return %r : i32
}
// -----
func.func @compare_self(%a: i32) {
  %0 = arith.cmpi sle, %a, %a : i32
  %1 = arith.cmpi ugt, %a, %a : i32
  "test.use"(%0, %1) : (i1, i1) -> ()
  return
}
// -----
func.func @widen_twice(%a: i8) -> i64 {
  %0 = arith.extui %a : i8 to i16
  %1 = arith.extsi %0 : i16 to i64
  return %1 : i64
}
// -----
func.func @narrow_what_was_widened(%a: vector<4xi16>) -> vector<4xi8> {
  %0 = arith.extsi %a : vector<4xi16> to vector<4xi32>
  %1 = arith.trunci %0 : vector<4xi32> to vector<4xi8>
  return %1 : vector<4xi8>
}
// -----
func.func @from_an_unknown_op() -> i32 {
  %a = "test.source"() : () -> i32
  %0 = arith.subi %a, %a : i32
  %1 = arith.addi %0, %a : i32
  return %1 : i32
}
// -----
func.func @negate_twice(%a: f64) -> f64 {
  %0 = arith.negf %a : f64
  %1 = arith.negf %0 : f64
  return %1 : f64
}
// -----
func.func @divide_by_one(%a: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %0 = arith.floordivsi %a, %one : i32
  %1 = arith.remui %a, %one : i32
  return %0, %1 : i32, i32
}
// -----
func.func @low_half_only(%a: i32, %b: i32) -> i32 {
  %low, %high = arith.mului_extended %a, %b : i32
  return %low : i32
}
// -----
func.func @bitcast_back(%a: i32) -> i32 {
  %0 = arith.bitcast %a : i32 to f32
  %1 = arith.bitcast %0 : f32 to i32
  return %1 : i32
}
// -----
func.func @first(%a: i32) -> i32 {
  %0 = arith.maxsi %a, %a : i32
  return %0 : i32
}
func.func @second(%a: i32, %b: i32) -> i32 {
  %0 = arith.muli %a, %b : i32
  %1 = arith.muli %b, %a : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}
// -----
%0 = "test.source"() : () -> index
%c0 = arith.constant 0 : index
%1 = arith.addi %0, %c0 : index
"test.use"(%1) : (index) -> ()
// -----
func.func @index_ops(%a: index) -> (index, index) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %0 = index.add %a, %c0
  %1 = index.mul %a, %c1
  return %0, %1 : index, index
}
// -----
func.func @math_folds() -> (f32, i32) {
  %f = arith.constant -2.5 : f32
  %i = arith.constant 12 : i32
  %0 = math.absf %f : f32
  %1 = math.ctpop %i : i32
  return %0, %1 : f32, i32
}
// -----
func.func @complex_parts(%a: f32, %b: f32) -> f32 {
  %c = complex.create %a, %b : complex<f32>
  %r = complex.re %c : complex<f32>
  return %r : f32
}
// -----
func.func @scalable(%a: vector<[4]xi32>) -> vector<[4]xi32> {
  %r = arith.andi %a, %a : vector<[4]xi32>
  return %r : vector<[4]xi32>
}
// -----
func.func @flagged(%a: i16) -> i16 {
  %c = arith.constant 3 : i16
  %0 = arith.muli %a, %c overflow<nsw> : i16
  %1 = arith.muli %0, %c overflow<nsw> : i16
  return %1 : i16
}
// -----
func.func @halves(%a: f16, %b: bf16) -> (f16, bf16) {
  %one = arith.constant 1.0 : f16
  %0 = arith.mulf %a, %one : f16
  %1 = arith.maximumf %b, %b : bf16
  return %0, %1 : f16, bf16
}
