// RUN: mlir-opt -allow-unregistered-dialect %s -split-input-file -canonicalize | FileCheck %s
// RUN: mlir-opt -allow-unregistered-dialect %s -split-input-file -affine-loop-unroll="unroll-factor=2" | FileCheck %s --check-prefix=UNROLL
// RUN: mlir-opt -allow-unregistered-dialect %s -split-input-file -affine-scalrep -lower-affine | FileCheck %s --check-prefix=LOWER
// RUN: mlir-opt -allow-unregistered-dialect %s -split-input-file -test-a-pass-of-no-release | FileCheck %s

#twice = affine_map<(d0) -> (d0 * 2)>
#next = affine_map<(d0) -> (d0 + 1)>
func.func @composed(%i: index) -> index {
  %0 = affine.apply #twice(%i)
  %1 = affine.apply #next(%0)
  return %1 : index
}
// -----
func.func @least(%n: index) -> index {
  %c = arith.constant 5 : index
  %r = affine.min affine_map<()[s0, s1] -> (s0, s1 + 2, 9)>()[%n, %c]
  return %r : index
}
// -----
func.func @plain_loop() {
  affine.for %i = 0 to 7 {
    %x = "test.make"(%i) : (index) -> i32
    "test.use"(%x, %i) : (i32, index) -> ()
  }
  return
}
// -----
func.func @up_to_a_symbol(%n: index, %m: memref<?xf32>, %v: f32) {
  affine.for %i = 0 to %n {
    affine.store %v, %m[%i] : memref<?xf32>
  }
  return
}
// -----
func.func @forwarded(%m: memref<10xi32>, %v: i32) {
  %t = memref.alloc() : memref<10xi32>
  affine.for %i = 0 to 10 {
    affine.store %v, %t[%i] : memref<10xi32>
    %x = affine.load %t[%i] : memref<10xi32>
    affine.store %x, %m[9 - %i] : memref<10xi32>
  }
  return
}
// -----
func.func @sum(%m: memref<6xi32>) -> i32 {
  %z = arith.constant 0 : i32
  %r = affine.for %i = 0 to 6 iter_args(%s = %z) -> i32 {
    %x = affine.load %m[%i] : memref<6xi32>
    %t = arith.addi %s, %x : i32
    affine.yield %t : i32
  }
  return %r : i32
}
// -----
func.func @guarded(%m: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%i) {
      affine.store %i, %m[%i] : memref<8xindex>
    }
  }
  return
}
// -----
func.func @triangle(%m: memref<5x5xf32>, %v: f32) {
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {
      affine.store %v, %m[%i, %j] : memref<5x5xf32>
    }
  }
  return
}
// -----
func.func @remainders(%a: index) -> (index, index) {
  %0 = affine.apply affine_map<()[s0] -> (s0 mod 4)>()[%a]
  %1 = affine.apply affine_map<()[s0] -> (s0 floordiv 4)>()[%a]
  return %0, %1 : index, index
}
// -----
func.func @in_parallel(%a: memref<3x4xi32>, %b: memref<4x3xi32>) {
  affine.parallel (%i, %j) = (0, 0) to (3, 4) {
    %x = affine.load %a[%i, %j] : memref<3x4xi32>
    affine.store %x, %b[%j, %i] : memref<4x3xi32>
  }
  return
}
// -----
func.func @a_million_trips(%m: memref<1000x1000xf32>, %v: f32) {
  affine.for %i = 0 to 1000 {
    affine.for %j = 0 to 1000 {
      affine.store %v, %m[%i, %j] : memref<1000x1000xf32>
    }
  }
  return
}
// -----
func.func @with_a_step(%m: memref<32xi8, strided<[2]>>, %v: i8) {
  affine.for %i = 3 to 30 step 5 {
    affine.store %v, %m[%i + 1] : memref<32xi8, strided<[2]>>
  }
  return
}
// -----
func.func @digits(%a: index) -> index {
  %d:2 = affine.delinearize_index %a into (3, 5) : index, index
  %r = affine.linearize_index disjoint [%d#0, %d#1] by (3, 5) : index
  return %r : index
}
// -----
func.func @loaded_twice(%m: memref<?xf64>, %i: index) -> f64 {
  %0 = affine.load %m[symbol(%i)] : memref<?xf64>
  %1 = affine.load %m[symbol(%i)] : memref<?xf64>
  %2 = arith.mulf %0, %1 : f64
  return %2 : f64
}
