// scopefuzz-format: 1
// scopefuzz-pipeline: flatten-memref
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A flattened transfer loses its mask
// scopefuzz-upstream-note: 198625 may be the fix
// scopefuzz-twin: by the pattern MemRefRewritePattern<TransferReadOp>
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(flatten-memref)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main((7, 5, 7, 5), buffer), byte 0 of argument 1 is 7 instead of 1.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 2
// CHECK-NEXT: 2
// CHECK-NEXT: 3
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: vector<4xi32>, %arg1: memref<5x5xi32>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<false> : vector<4xi1>
    vector.transfer_write %arg0, %arg1[%c0, %c0], %cst {in_bounds = [true]} : vector<4xi32>, memref<5x5xi32>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer1 : memref<5x5xi32> = dense<[[1, 2, 2, 3, 6], [2, 4, 1, 6, 1], [1, 3, 5, 3, 7], [1, 5, 6, 4, 3], [5, 1, 5, 7, 7]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(dense<[7, 5, 7, 5]> : vector<4xi32>) : vector<4xi32>
    %1 = memref.get_global @buffer1 : memref<5x5xi32>
    func.call @main(%0, %1) : (vector<4xi32>, memref<5x5xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi32> -> index
    %2 = arith.index_castui %intptr : index to i64
    %3 = llvm.inttoptr %2 : i64 to !llvm.ptr
    %4 = llvm.getelementptr %3[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 : !llvm.ptr -> i8
    %6 = llvm.zext %5 : i8 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi32> -> index
    %7 = arith.index_castui %intptr_0 : index to i64
    %8 = llvm.inttoptr %7 : i64 to !llvm.ptr
    %9 = llvm.getelementptr %8[4] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 : !llvm.ptr -> i8
    %11 = llvm.zext %10 : i8 to i64
    llvm.call @printU64(%11) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_1 = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi32> -> index
    %12 = arith.index_castui %intptr_1 : index to i64
    %13 = llvm.inttoptr %12 : i64 to !llvm.ptr
    %14 = llvm.getelementptr %13[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %15 = llvm.load %14 : !llvm.ptr -> i8
    %16 = llvm.zext %15 : i8 to i64
    llvm.call @printU64(%16) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_2 = memref.extract_aligned_pointer_as_index %1 : memref<5x5xi32> -> index
    %17 = arith.index_castui %intptr_2 : index to i64
    %18 = llvm.inttoptr %17 : i64 to !llvm.ptr
    %19 = llvm.getelementptr %18[12] : (!llvm.ptr) -> !llvm.ptr, i8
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
