// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-tile{tile-size=2}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The failure: for @main(buffer), interpreted, byte 72 of argument 0 is 5 instead of 4

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4
// CHECK-NEXT: 4
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<4x4xi64>) {
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    affine.for %arg1 = 0 to 3 {
      affine.for %arg2 = -2 to 1 {
        %0 = affine.load %arg0[%arg1, %arg2 + 3] : memref<4x4xi64>
        %1 = arith.addi %arg1, %c1 : index
        %2 = arith.addi %arg2, %c2 : index
        memref.store %0, %arg0[%1, %2] : memref<4x4xi64>
      }
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<4x4xi64> = dense<[[7, 4, 7, 4], [1, 3, 5, 4], [4, 7, 7, 3], [4, 3, 5, 2]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<4x4xi64>
    func.call @main(%0) : (memref<4x4xi64>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<4x4xi64> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[72] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %0 : memref<4x4xi64> -> index
    %6 = arith.index_castui %intptr_0 : index to i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.getelementptr %7[96] : (!llvm.ptr) -> !llvm.ptr, i8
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
