// scopefuzz-format: 1
// scopefuzz-pipeline: affine-data-copy-generate{generate-dma=false fast-mem-space=0}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A vector store is not copied back
// scopefuzz-twin: with affine.vector_store
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The failure: for @main(7, buffer), interpreted, byte 8 of argument 1 is 2 instead of 0

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: index, %arg1: memref<4xi64>) {
    %c3 = arith.constant 3 : index
    %0 = arith.andi %arg0, %c3 : index
    affine.for %arg2 = 0 to %0 {
      %cst = arith.constant dense<0> : vector<3xi64>
      affine.vector_store %cst, %arg1[1] : memref<4xi64>, vector<3xi64>
      %1 = affine.load %arg1[%arg2] : memref<4xi64>
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer1 : memref<4xi64> = dense<[1, 2, 2, 3]>
  llvm.func @test_main() {
    %c7 = arith.constant 7 : index
    %0 = memref.get_global @buffer1 : memref<4xi64>
    func.call @main(%c7, %0) : (index, memref<4xi64>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<4xi64> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %0 : memref<4xi64> -> index
    %6 = arith.index_castui %intptr_0 : index to i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.getelementptr %7[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 : !llvm.ptr -> i8
    %10 = llvm.zext %9 : i8 to i64
    llvm.call @printU64(%10) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_1 = memref.extract_aligned_pointer_as_index %0 : memref<4xi64> -> index
    %11 = arith.index_castui %intptr_1 : index to i64
    %12 = llvm.inttoptr %11 : i64 to !llvm.ptr
    %13 = llvm.getelementptr %12[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %14 = llvm.load %13 : !llvm.ptr -> i8
    %15 = llvm.zext %14 : i8 to i64
    llvm.call @printU64(%15) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %16 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%16) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
