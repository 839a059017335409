// scopefuzz-format: 1
// scopefuzz-pipeline: flatten-memref
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A transfer is given a flat buffer, whatever its shape and strides
// scopefuzz-upstream-note: 198625 may be the fix
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(flatten-memref)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(buffer), byte 4 of argument 0 is 9 instead of 4.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4
// CHECK-NEXT: 9
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<[8, 9]> : vector<2xi32>
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [2, 2], strides: [1, 2] : memref<4xi32> to memref<2x2xi32, strided<[1, 2]>>
    vector.transfer_write %cst, %reinterpret_cast[%c0, %c0] {in_bounds = [true]} : vector<2xi32>, memref<2x2xi32, strided<[1, 2]>>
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
    %3 = llvm.getelementptr %2[4] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %0 : memref<4xi32> -> index
    %6 = arith.index_castui %intptr_0 : index to i64
    %7 = llvm.inttoptr %6 : i64 to !llvm.ptr
    %8 = llvm.getelementptr %7[8] : (!llvm.ptr) -> !llvm.ptr, i8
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
