// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An affine loop of at most one turn is taken for one of exactly one
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The failure: for @main(buffer), interpreted, byte 16 of argument 0 is 0 instead of 1

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 3
// CHECK-NEXT: 4
// CHECK-NEXT: 3
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (1, d0 mod 2)>
module {
  func.func @main(%arg0: memref<4x4xi32>) {
    affine.for %arg1 = 1 to 5 {
      affine.for %arg2 = 0 to min #map(%arg1) {
        %cst = arith.constant dense<0> : vector<2xi32>
        affine.vector_store %cst, %arg0[%arg1 - 1, %arg2] : memref<4x4xi32>, vector<2xi32>
      }
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<4x4xi32> = dense<[[7, 4, 7, 4], [1, 3, 5, 4], [4, 7, 7, 3], [4, 3, 5, 2]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<4x4xi32>
    func.call @main(%0) : (memref<4x4xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<4x4xi32> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %0 : memref<4x4xi32> -> index
    %6 = arith.index_castui %intptr_0 : index to i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.getelementptr %7[20] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 : !llvm.ptr -> i8
    %10 = llvm.zext %9 : i8 to i64
    llvm.call @printU64(%10) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_1 = memref.extract_aligned_pointer_as_index %0 : memref<4x4xi32> -> index
    %11 = arith.index_castui %intptr_1 : index to i64
    %12 = llvm.inttoptr %11 : i64 to !llvm.ptr
    %13 = llvm.getelementptr %12[48] : (!llvm.ptr) -> !llvm.ptr, i8
    %14 = llvm.load %13 : !llvm.ptr -> i8
    %15 = llvm.zext %14 : i8 to i64
    llvm.call @printU64(%15) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_2 = memref.extract_aligned_pointer_as_index %0 : memref<4x4xi32> -> index
    %16 = arith.index_castui %intptr_2 : index to i64
    %17 = llvm.inttoptr %16 : i64 to !llvm.ptr
    %18 = llvm.getelementptr %17[52] : (!llvm.ptr) -> !llvm.ptr, i8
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
