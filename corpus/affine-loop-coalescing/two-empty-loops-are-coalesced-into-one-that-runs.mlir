// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-coalescing
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a basis that is not positive
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 223231
// scopefuzz-on-main: fails
// scopefuzz-title: Two empty loops are coalesced into one that runs
// scopefuzz-upstream-note: open; fix 223256
// scopefuzz-twin: an affine map divides by a number that is not positive
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-coalescing))' %s | mlir-opt '--pass-pipeline=builtin.module(affine-expand-index-ops,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// Each loop starts above its upper bound, and so has no iterations. Their trip counts are taken to
// be negative, and the product of those is positive.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @count(%arg0: index, %arg1: index) -> i64 {
    %c1 = arith.constant 1 : index
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %alloca = memref.alloca() : memref<i64>
    memref.store %c0_i64, %alloca[] : memref<i64>
    scf.for %arg2 = %arg0 to %arg1 step %c1 {
      scf.for %arg3 = %arg0 to %arg1 step %c1 {
        %1 = memref.load %alloca[] : memref<i64>
        %2 = arith.addi %1, %c1_i64 : i64
        memref.store %2, %alloca[] : memref<i64>
      }
    }
    %0 = memref.load %alloca[] : memref<i64>
    return %0 : i64
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %c7 = arith.constant 7 : index
    %c2 = arith.constant 2 : index
    %0 = func.call @count(%c7, %c2) : (index, index) -> i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
