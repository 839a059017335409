// scopefuzz-format: 1
// scopefuzz-pipeline: scf-parallel-loop-fusion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: threads share an alloca
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-on-main: fixed
// scopefuzz-title: Fusion ignores what vector.load reads
// scopefuzz-upstream: 179284
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(scf-parallel-loop-fusion)' %s | FileCheck %s

// The second loop reads what other iterations of the first write, so they must stay apart.

// CHECK-COUNT-2: scf.parallel
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c0 = arith.constant 0 : index
    %alloca = memref.alloca() : memref<4xi32>
    scf.parallel (%arg0) = (%c0) to (%c4) step (%c1) {
      %c0_i32 = arith.constant 0 : i32
      memref.store %c0_i32, %alloca[%arg0] : memref<4xi32>
      scf.reduce 
    }
    scf.parallel (%arg0) = (%c0) to (%c4) step (%c1) {
      %0 = vector.load %alloca[%c1] : memref<4xi32>, vector<2xi32>
      scf.reduce 
    }
    return
  }
}
