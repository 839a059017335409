// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-invariant-code-motion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 17 19
// scopefuzz-on-main: fails
// scopefuzz-title: A load of a view leaves a loop that writes its buffer
// scopefuzz-limit: The affine passes do not see that a view is its buffer
// scopefuzz-upstream: 116469
// scopefuzz-twin: with affine.for, view
// XFAIL: mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-invariant-code-motion))' %s | mlir-opt '--pass-pipeline=builtin.module(expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(7, buffer), the output calls @observe(2) instead of @observe(0).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    %subview = memref.subview %arg1[1] [1] [2] : memref<4xi32> to memref<1xi32, strided<[2], offset: 1>>
    %0 = affine.for %arg2 = 0 to 4 iter_args(%arg3 = %arg0) -> (i32) {
      %1 = vector.load %arg1[%c0] : memref<4xi32>, vector<2xi32>
      %cst = arith.constant dense<0> : vector<2xi32>
      affine.vector_store %cst, %arg1[1] : memref<4xi32>, vector<2xi32>
      %2 = affine.load %subview[0] : memref<1xi32, strided<[2], offset: 1>>
      affine.yield %2 : i32
    }
    call @observe(%0) : (i32) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  memref.global "private" @buffer1 : memref<4xi32> = dense<[1, 2, 2, 3]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %1 = memref.get_global @buffer1 : memref<4xi32>
    func.call @main(%0, %1) : (i32, memref<4xi32>) -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
