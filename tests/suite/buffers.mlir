// RUN: mlir-opt %s -split-input-file -allow-unregistered-dialect -promote-buffers-to-stack | FileCheck %s
// RUN: mlir-opt %s -split-input-file -allow-unregistered-dialect -buffer-loop-hoisting | FileCheck %s --check-prefix=HOIST

func.func @small_scratch(%out: memref<2xf32>, %v: f32) {
  %m = memref.alloc() : memref<2xf32>
  linalg.fill ins(%v : f32) outs(%m : memref<2xf32>)
  memref.copy %m, %out : memref<2xf32> to memref<2xf32>
  return
}
// -----
func.func @scratch_in_a_loop(%n: index, %out: memref<i32>, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %m = memref.alloc() : memref<i32>
    memref.store %v, %m[] : memref<i32>
    memref.copy %m, %out : memref<i32> to memref<i32>
  }
  return
}
// -----
func.func @handed_back(%v: i32) -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  %n = memref.alloc() : memref<i32>
  memref.store %v, %n[] : memref<i32>
  memref.copy %n, %m : memref<i32> to memref<i32>
  return %m : memref<i32>
}
// -----
func.func @on_one_path(%c: i1, %given: memref<3xi8>) {
  cf.cond_br %c, ^own, ^join(%given : memref<3xi8>)
^own:
  %m = memref.alloc() : memref<3xi8>
  cf.br ^join(%m : memref<3xi8>)
^join(%b: memref<3xi8>):
  "test.use"(%b) : (memref<3xi8>) -> ()
  return
}
