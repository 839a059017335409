// RUN: mlir-opt -allow-unregistered-dialect %s -pass-pipeline='builtin.module(func.func(canonicalize))' -split-input-file | FileCheck %s
// RUN: mlir-opt -allow-unregistered-dialect -convert-scf-to-cf -split-input-file %s | FileCheck %s --check-prefix=CF
// RUN: mlir-opt -allow-unregistered-dialect -split-input-file %s | mlir-opt -allow-unregistered-dialect

func.func @constant_choice() {
  %t = arith.constant true
  scf.if %t {
    "test.taken"() : () -> ()
  }
  return
}
// -----
func.func @same_on_both_sides(%c: i1, %a: i32) -> i32 {
  %r = scf.if %c -> i32 {
    "test.left"() : () -> ()
    scf.yield %a : i32
  } else {
    scf.yield %a : i32
  }
  return %r : i32
}
// -----
func.func @one_trip(%m: memref<4xf32>, %v: f32) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c2 to %c3 step %c2 {
    memref.store %v, %m[%i] : memref<4xf32>
  }
  return
}
// -----
func.func @unchanged_carry(%n: index, %a: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> i32 {
    "test.use"(%x, %i) : (i32, index) -> ()
    scf.yield %x : i32
  }
  return %r : i32
}
// -----
func.func @all_bounds_given(%lb: index, %ub: index, %step: index, %m: memref<?xi32>) {
  %v = arith.constant 5 : i32
  %r = scf.for %i = %lb to %ub step %step iter_args(%x = %v) -> i32 {
    memref.store %v, %m[%i] : memref<?xi32>
    scf.yield %x : i32
  }
  return
}
// -----
func.func @two_ifs(%c: i1) {
  scf.if %c {
    "test.first"() : () -> ()
  }
  scf.if %c {
    "test.second"() : () -> ()
  }
  return
}
// -----
func.func @nested_ifs(%c: i1, %d: i1) {
  scf.if %c {
    scf.if %d {
      "test.inner"() : () -> ()
    }
  }
  return
}
// -----
func.func @condition_from_outside(%a: i32, %b: i32) -> i32 {
  %c = "test.condition"() : () -> i1
  %r = scf.if %c -> i32 {
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}
// -----
func.func @while_with_unknown_end(%a: i32) -> i32 {
  %r:2 = scf.while (%x = %a) : (i32) -> (i32, i32) {
    %c = "test.condition"() : () -> i1
    scf.condition(%c) %x, %x : i32, i32
  } do {
  ^bb0(%y: i32, %z: i32):
    "test.use"(%y) : (i32) -> ()
    scf.yield %y : i32
  }
  return %r#0 : i32
}
// -----
func.func @counting_while(%n: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %r:2 = scf.while (%i = %c0, %k = %n) : (i8, i8) -> (i8, i8) {
    %c = arith.cmpi slt, %i, %k : i8
    scf.condition(%c) %i, %k : i8, i8
  } do {
  ^bb0(%j: i8, %l: i8):
    %next = arith.addi %j, %c1 : i8
    scf.yield %next, %l : i8, i8
  }
  return %r#0 : i8
}
// -----
func.func @region_of_one_block(%a: i64) -> i64 {
  %r = scf.execute_region -> i64 {
    %0 = arith.muli %a, %a : i64
    scf.yield %0 : i64
  }
  return %r : i64
}
// -----
func.func @known_case() -> i32 {
  %k = arith.constant 4 : index
  %r = scf.index_switch %k -> i32
  case 4 {
    %0 = "test.four"() : () -> i32
    scf.yield %0 : i32
  }
  default {
    %1 = arith.constant 9 : i32
    scf.yield %1 : i32
  }
  return %r : i32
}
// -----
func.func @parallel_with_a_unit_dimension(%m: memref<?x?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = arith.constant 3 : i32
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    memref.store %v, %m[%i, %j] : memref<?x?xi32>
  }
  return
}
// -----
func.func @forall_of_one(%m: memref<2xindex>) {
  scf.forall (%i) in (1) {
    memref.store %i, %m[%i] : memref<2xindex>
  }
  return
}
// -----
func.func @tensor_through_a_loop(%t: tensor<6xf32>, %n: index) -> tensor<6xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = tensor.cast %t : tensor<6xf32> to tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %d) -> tensor<?xf32> {
    %y = arith.addf %x, %x : tensor<?xf32>
    scf.yield %y : tensor<?xf32>
  }
  %s = tensor.cast %r : tensor<?xf32> to tensor<6xf32>
  return %s : tensor<6xf32>
}
// -----
func.func private @make() -> tensor<3xi32>
func.func private @take(tensor<3xi32>)
func.func @declared_tensors(%c: i1) {
  %t = func.call @make() : () -> tensor<3xi32>
  %r = scf.if %c -> tensor<3xi32> {
    scf.yield %t : tensor<3xi32>
  } else {
    scf.yield %t : tensor<3xi32>
  }
  func.call @take(%r) : (tensor<3xi32>) -> ()
  return
}
// -----
func.func @inside_an_unknown_region(%a: i32) {
  "test.holder"() ({
    %z = arith.constant 0 : i32
    %0 = arith.addi %a, %z : i32
    "test.end"(%0) : (i32) -> ()
  }) : () -> ()
  return
}
// -----
func.func @straight_blocks(%a: i32) -> i32 {
  cf.br ^next(%a : i32)
^next(%b: i32):
  cf.br ^last
^last:
  return %b : i32
}
// -----
func.func @same_successor(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^join(%a : i32), ^join(%b : i32)
^join(%r: i32):
  return %r : i32
}
// -----
func.func @case_like_the_default(%k: i32) {
  cf.switch %k : i32, [default: ^other, 40: ^other, 41: ^own]
^other:
  "test.other"() : () -> ()
  return
^own:
  "test.own_end"() : () -> ()
}
