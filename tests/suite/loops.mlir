// RUN: mlir-opt %s -allow-unregistered-dialect -loop-invariant-code-motion | FileCheck %s
// RUN: mlir-opt %s -allow-unregistered-dialect -scf-for-loop-peeling -canonicalize | FileCheck %s --check-prefix=PEEL

func.func @invariant(%m: memref<?xi32>, %n: index, %a: i32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %n step %c3 {
    %x = arith.muli %a, %a : i32
    memref.store %x, %m[%i] : memref<?xi32>
  }
  return
}

func.func private @remainder(%n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %n step %c4 {
    %k = affine.min affine_map<(d0)[s0] -> (4, s0 - d0)>(%i)[%n]
    "test.use"(%k) : (index) -> ()
  }
  return
}
