// scopefuzz-format: 1
// scopefuzz-pipeline: convert-vector-to-llvm
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: access out of bounds
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-title: The mask of a transfer along an outer dimension is made for the last one
// scopefuzz-on-main: fails
// scopefuzz-twin: access out of bounds, by the pattern MaterializeTransferMask<TransferWriteOp>
// scopefuzz-twin: convert-vector-to-llvm: access out of bounds, with vector.transfer_write
// scopefuzz-twin: convert-vector-to-llvm: access out of bounds, with vector.transfer_read
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-llvm)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The transfer reads along dimension 0, where its second lane is out of bounds and must be the
// padding, 7. The mask is computed from the last dimension, so that lane is read from memory.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 7
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0, d1) -> (d0)>
module {
  func.func @main(%arg0: i64, %arg1: memref<4x8xi64>) -> i64 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %subview = memref.subview %arg1[0, 0] [2, 8] [1, 1] : memref<4x8xi64> to memref<2x8xi64, strided<[8, 1]>>
    %0 = vector.transfer_read %subview[%c1, %c0], %arg0 {permutation_map = #map} : memref<2x8xi64, strided<[8, 1]>>, vector<2xi64>
    %1 = vector.extract %0[1] : i64 from vector<2xi64>
    return %1 : i64
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer1 : memref<4x8xi64> = dense<[[1, 2, 2, 3, 6, 2, 4, 1], [6, 1, 1, 3, 5, 3, 7, 1], [5, 6, 4, 3, 5, 1, 5, 7], [7, 2, 5, 1, 4, 6, 7, 7]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = memref.get_global @buffer1 : memref<4x8xi64>
    %2 = func.call @main(%0, %1) : (i64, memref<4x8xi64>) -> i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
