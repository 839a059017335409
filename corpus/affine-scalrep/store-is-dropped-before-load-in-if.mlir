// scopefuzz-format: 1
// scopefuzz-pipeline: affine-scalrep
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: The else region of affine.if is analysed with the condition of then
// scopefuzz-upstream: none
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-scalrep))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(buffer), byte 0 of argument 0 is 7 instead of 0.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#set = affine_set<(d0) : (-1 >= 0, -21 >= 0)>
module {
  func.func @main(%arg0: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg0[%c0] : memref<4xi32>
    %0 = affine.if #set(%c0) -> i32 {
      affine.yield %c0_i32 : i32
    } else {
      %1 = affine.load %arg0[%c0] : memref<4xi32>
      affine.yield %1 : i32
    }
    affine.store %0, %arg0[%c0] : memref<4xi32>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<4xi32> = dense<[7, 4, 7, 4]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<4xi32>
    func.call @main(%0) : (memref<4xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<4xi32> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %6 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
