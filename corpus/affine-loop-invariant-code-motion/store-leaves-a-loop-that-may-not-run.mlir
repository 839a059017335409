// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-invariant-code-motion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A store is hoisted out of a loop that may have no iterations
// scopefuzz-upstream-note: 189165 is alike
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-invariant-code-motion))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The lower bound is an argument, so the loop need not run. The store is hoisted all the same, and
// then changes the buffer where the original leaves it alone.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0)[s0] -> (d0)>
module {
  func.func @main(%arg0: index, %arg1: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    affine.for %arg2 = #map(%arg0)[%arg0] to 4 {
      %c2_i32 = arith.constant 2 : i32
      affine.store %c2_i32, %arg1[%c0] : memref<4xi32>
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer1 : memref<4xi32> = dense<[1, 2, 2, 3]>
  llvm.func @test_main() {
    %c7 = arith.constant 7 : index
    %0 = memref.get_global @buffer1 : memref<4xi32>
    func.call @main(%c7, %0) : (index, memref<4xi32>) -> ()
    %c0 = arith.constant 0 : index
    %1 = memref.load %0[%c0] : memref<4xi32>
    %2 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
