// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The range of an affine mod is taken from the ends of its dividend
// scopefuzz-upstream-note: 188842 is alike
// scopefuzz-twin: by the pattern SimplifyAffineOp<AffineLoadOp>
// scopefuzz-twin: by the pattern SimplifyAffineOp<AffineStoreOp>
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The dividend runs from 2 to 8, and both ends leave the remainder 2. The values between leave 1
// and 0, but the bound min(2, (%i * 2) mod 3) is simplified to 2.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4
// CHECK-NEXT: 1
// CHECK-NEXT: 3
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (2, (d0 * 2) mod 3)>
module {
  func.func @main(%arg0: memref<4x2xi32>) {
    %c9_i32 = arith.constant 9 : i32
    affine.for %arg1 = 1 to 5 {
      affine.for %arg2 = 0 to min #map(%arg1) {
        affine.store %c9_i32, %arg0[%arg1 - 1, %arg2] : memref<4x2xi32>
      }
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<4x2xi32> = dense<[[7, 4], [7, 4], [1, 3], [5, 4]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<4x2xi32>
    func.call @main(%0) : (memref<4x2xi32>) -> ()
    %c1 = arith.constant 1 : index
    %c1_0 = arith.constant 1 : index
    %1 = memref.load %0[%c1, %c1_0] : memref<4x2xi32>
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %2 = memref.load %0[%c2, %c0] : memref<4x2xi32>
    %c2_1 = arith.constant 2 : index
    %c1_2 = arith.constant 1 : index
    %3 = memref.load %0[%c2_1, %c1_2] : memref<4x2xi32>
    %4 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.zext %2 : i32 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %6 = llvm.zext %3 : i32 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %7 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
