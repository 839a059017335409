// scopefuzz-format: 1
// scopefuzz-pipeline: fold-memref-alias-ops
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 19 20 21
// scopefuzz-other-on: 17
// scopefuzz-on-main: fixed
// scopefuzz-title: A transfer of an expanded shape reads the next rows in place of its padding
// scopefuzz-upstream: 177016
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(fold-memref-alias-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(7, buffer), the output calls @observe(2) instead of @observe(7).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 7
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i64, %arg1: memref<5xi64>) {
    %c0 = arith.constant 0 : index
    %expand_shape = memref.expand_shape %arg1 [[0, 1, 2]] output_shape [5, 1, 1] : memref<5xi64> into memref<5x1x1xi64>
    %0 = vector.transfer_read %expand_shape[%c0, %c0, %c0], %arg0 : memref<5x1x1xi64>, vector<3xi64>
    %1 = vector.extract %0[2] : i64 from vector<3xi64>
    call @observe(%1) : (i64) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i64) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%arg0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  memref.global "private" @buffer1 : memref<5xi64> = dense<[1, 2, 2, 3, 6]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = memref.get_global @buffer1 : memref<5xi64>
    func.call @main(%0, %1) : (i64, memref<5xi64>) -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
