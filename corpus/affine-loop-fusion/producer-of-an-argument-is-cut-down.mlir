// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-fusion
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A producer that writes an argument is cut down to what its consumer reads
// scopefuzz-upstream-note: 212028 is alike
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The failure: for @main(buffer), interpreted, byte 4 of argument 0 is 4 instead of 0

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<3x3xi32>) {
    %c0_i32 = arith.constant 0 : i32
    affine.for %arg1 = 0 to 3 {
      affine.for %arg2 = 0 to 3 {
        affine.store %c0_i32, %arg0[%arg1, %arg2] : memref<3x3xi32>
      }
    }
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %arg0[%arg1, %arg1] : memref<3x3xi32>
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
    %3 = llvm.getelementptr %2[4] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %0 : memref<3x3xi32> -> index
    %6 = arith.index_castui %intptr_0 : index to i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.getelementptr %7[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 : !llvm.ptr -> i8
    %10 = llvm.zext %9 : i8 to i64
    llvm.call @printU64(%10) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_1 = memref.extract_aligned_pointer_as_index %0 : memref<3x3xi32> -> index
    %11 = arith.index_castui %intptr_1 : index to i64
    %12 = llvm.inttoptr %11 : i64 to !llvm.ptr
    %13 = llvm.getelementptr %12[12] : (!llvm.ptr) -> !llvm.ptr, i8
    %14 = llvm.load %13 : !llvm.ptr -> i8
    %15 = llvm.zext %14 : i8 to i64
    llvm.call @printU64(%15) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_2 = memref.extract_aligned_pointer_as_index %0 : memref<3x3xi32> -> index
    %16 = arith.index_castui %intptr_2 : index to i64
    %17 = llvm.inttoptr %16 : i64 to !llvm.ptr
    %18 = llvm.getelementptr %17[20] : (!llvm.ptr) -> !llvm.ptr, i8
    %19 = llvm.load %18 : !llvm.ptr -> i8
    %20 = llvm.zext %19 : i8 to i64
    llvm.call @printU64(%20) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %21 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%21) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
