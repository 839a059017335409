// scopefuzz-format: 1
// scopefuzz-pipeline: affine-scalrep
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 113687
// scopefuzz-on-main: fixed
// scopefuzz-title: A vector store is dropped for a shorter one to the same place
// scopefuzz-upstream-note: fix 189248 merged
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-scalrep))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(buffer), byte 4 of argument 0 is 4 instead of 0.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<8xi32>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0> : vector<4xi32>
    affine.vector_store %cst, %arg0[%c0] : memref<8xi32>, vector<4xi32>
    %cst_0 = arith.constant dense<0> : vector<1xi32>
    affine.vector_store %cst_0, %arg0[%c0] : memref<8xi32>, vector<1xi32>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<8xi32> = dense<[7, 4, 7, 4, 1, 3, 5, 4]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<8xi32>
    func.call @main(%0) : (memref<8xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<8xi32> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[4] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %0 : memref<8xi32> -> index
    %6 = arith.index_castui %intptr_0 : index to i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.getelementptr %7[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 : !llvm.ptr -> i8
    %10 = llvm.zext %9 : i8 to i64
    llvm.call @printU64(%10) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_1 = memref.extract_aligned_pointer_as_index %0 : memref<8xi32> -> index
    %11 = arith.index_castui %intptr_1 : index to i64
    %12 = llvm.inttoptr %11 : i64 to !llvm.ptr
    %13 = llvm.getelementptr %12[12] : (!llvm.ptr) -> !llvm.ptr, i8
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
