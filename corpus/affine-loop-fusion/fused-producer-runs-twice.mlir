// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-fusion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: 210490
// scopefuzz-on-main: fails
// scopefuzz-title: A fused producer that updates its buffer runs some iterations twice
// scopefuzz-upstream-note: open; fix 210533
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(buffer), byte 0 of argument 0 is 9 instead of 8.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 8
// CHECK-NEXT: 5
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<3x3xi32>) {
    %c0 = arith.constant 0 : index
    affine.for %arg1 = -2 to 0 {
      affine.for %arg2 = -2 to 0 {
        %c1_i32 = arith.constant 1 : i32
        %0 = affine.load %arg0[%arg1 + 2, %arg2 + 2] : memref<3x3xi32>
        %1 = arith.addi %c1_i32, %0 : i32
        affine.store %1, %arg0[%arg1 + 2, %arg2 + 2] : memref<3x3xi32>
      }
    }
    affine.for %arg1 = 0 to 2 {
      %0 = affine.load %arg0[%arg1, %c0] : memref<3x3xi32>
      affine.store %0, %arg0[%arg1, %c0] : memref<3x3xi32>
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<3x3xi32> = dense<[[7, 4, 7], [4, 1, 3], [5, 4, 4]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<3x3xi32>
    func.call @main(%0) : (memref<3x3xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<3x3xi32> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %0 : memref<3x3xi32> -> index
    %6 = arith.index_castui %intptr_0 : index to i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.getelementptr %7[12] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 : !llvm.ptr -> i8
    %10 = llvm.zext %9 : i8 to i64
    llvm.call @printU64(%10) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %11 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%11) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
