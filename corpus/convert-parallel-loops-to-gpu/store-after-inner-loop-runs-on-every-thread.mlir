// scopefuzz-format: 1
// scopefuzz-pipeline: convert-parallel-loops-to-gpu
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: a race
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A store after an inner loop is run by every thread
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-parallel-loops-to-gpu)' %s | FileCheck %s

// The input doubles the element once, and each of four threads would double it again. So the nest
// must stay as it is, or the store must be left to one thread.

// CHECK: @main
// CHECK: {{scf.parallel|scf.if}}
// CHECK: memref.store
func.func @main(%arg0: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) {
    scf.parallel (%j) = (%c0) to (%c4) step (%c1) {
      scf.reduce
    } {mapping = [#gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
    %old = memref.load %arg0[%i] : memref<1xi32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %arg0[%i] : memref<1xi32>
    scf.reduce
  } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
  return
}
