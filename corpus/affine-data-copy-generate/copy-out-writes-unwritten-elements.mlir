// scopefuzz-format: 1
// scopefuzz-pipeline: affine-data-copy-generate{fast-mem-space=0 generate-dma=false}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from unwritten memory
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 54994
// scopefuzz-on-main: fails
// scopefuzz-title: The copy back writes elements that the loop never wrote
// scopefuzz-upstream-note: open; fix 196977
// scopefuzz-twin: with affine division, affine.for
// scopefuzz-twin: with affine step, affine.for
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{fast-mem-space=0 generate-dma=false}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(7, buffer), byte 40 of argument 1 is poison (from unwritten memory) instead of 2.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i64, %arg1: memref<5x5xi64>) {
    affine.store %arg0, %arg1[3, 0] : memref<5x5xi64>
    affine.store %arg0, %arg1[1, 3] : memref<5x5xi64>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer1 : memref<5x5xi64> = dense<[[1, 2, 2, 3, 6], [2, 4, 1, 6, 1], [1, 3, 5, 3, 7], [1, 5, 6, 4, 3], [5, 1, 5, 7, 7]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = memref.get_global @buffer1 : memref<5x5xi64>
    func.call @main(%0, %1) : (i64, memref<5x5xi64>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi64> -> index
    %2 = arith.index_castui %intptr : index to i64
    %3 = llvm.inttoptr %2 : i64 to !llvm.ptr
    %4 = llvm.getelementptr %3[40] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 : !llvm.ptr -> i8
    %6 = llvm.zext %5 : i8 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi64> -> index
    %7 = arith.index_castui %intptr_0 : index to i64
    %8 = llvm.inttoptr %7 : i64 to !llvm.ptr
    %9 = llvm.getelementptr %8[41] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 : !llvm.ptr -> i8
    %11 = llvm.zext %10 : i8 to i64
    llvm.call @printU64(%11) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_1 = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi64> -> index
    %12 = arith.index_castui %intptr_1 : index to i64
    %13 = llvm.inttoptr %12 : i64 to !llvm.ptr
    %14 = llvm.getelementptr %13[42] : (!llvm.ptr) -> !llvm.ptr, i8
    %15 = llvm.load %14 : !llvm.ptr -> i8
    %16 = llvm.zext %15 : i8 to i64
    llvm.call @printU64(%16) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_2 = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi64> -> index
    %17 = arith.index_castui %intptr_2 : index to i64
    %18 = llvm.inttoptr %17 : i64 to !llvm.ptr
    %19 = llvm.getelementptr %18[43] : (!llvm.ptr) -> !llvm.ptr, i8
    %20 = llvm.load %19 : !llvm.ptr -> i8
    %21 = llvm.zext %20 : i8 to i64
    llvm.call @printU64(%21) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %22 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%22) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
