// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-fusion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 17 19 20
// scopefuzz-on-main: fails
// scopefuzz-title: A loop is moved past a copy into a view of its buffer
// scopefuzz-upstream: 218696
// scopefuzz-upstream-note: open; fix 213413
// XFAIL: mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | mlir-opt '--pass-pipeline=builtin.module(expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(7, buffer, buffer), byte 0 of argument 1 is 7 instead of 4.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4
// CHECK-NEXT: 1
// CHECK-NEXT: 6
// CHECK-NEXT: 5
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: memref<4xi32>, %arg2: memref<4xi32>) {
    affine.for %arg3 = 0 to 4 {
      affine.store %arg0, %arg1[%arg3] : memref<4xi32>
    }
    %subview = memref.subview %arg1[0] [4] [1] : memref<4xi32> to memref<4xi32, strided<[1]>>
    memref.copy %arg2, %subview : memref<4xi32> to memref<4xi32, strided<[1]>>
    affine.for %arg3 = 0 to 4 {
      %0 = affine.load %arg1[%arg3] : memref<4xi32>
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer1 : memref<4xi32> = dense<[1, 2, 2, 3]>
  memref.global "private" @buffer2 : memref<4xi32> = dense<[4, 1, 6, 5]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %1 = memref.get_global @buffer1 : memref<4xi32>
    %2 = memref.get_global @buffer2 : memref<4xi32>
    func.call @main(%0, %1, %2) : (i32, memref<4xi32>, memref<4xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %1 : memref<4xi32> -> index
    %3 = arith.index_castui %intptr : index to i64
    %4 = llvm.inttoptr %3 : i64 to !llvm.ptr
    %5 = llvm.getelementptr %4[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 : !llvm.ptr -> i8
    %7 = llvm.zext %6 : i8 to i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %1 : memref<4xi32> -> index
    %8 = arith.index_castui %intptr_0 : index to i64
    %9 = llvm.inttoptr %8 : i64 to !llvm.ptr
    %10 = llvm.getelementptr %9[4] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.load %10 : !llvm.ptr -> i8
    %12 = llvm.zext %11 : i8 to i64
    llvm.call @printU64(%12) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_1 = memref.extract_aligned_pointer_as_index %1 : memref<4xi32> -> index
    %13 = arith.index_castui %intptr_1 : index to i64
    %14 = llvm.inttoptr %13 : i64 to !llvm.ptr
    %15 = llvm.getelementptr %14[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %16 = llvm.load %15 : !llvm.ptr -> i8
    %17 = llvm.zext %16 : i8 to i64
    llvm.call @printU64(%17) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_2 = memref.extract_aligned_pointer_as_index %1 : memref<4xi32> -> index
    %18 = arith.index_castui %intptr_2 : index to i64
    %19 = llvm.inttoptr %18 : i64 to !llvm.ptr
    %20 = llvm.getelementptr %19[12] : (!llvm.ptr) -> !llvm.ptr, i8
    %21 = llvm.load %20 : !llvm.ptr -> i8
    %22 = llvm.zext %21 : i8 to i64
    llvm.call @printU64(%22) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %23 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%23) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
