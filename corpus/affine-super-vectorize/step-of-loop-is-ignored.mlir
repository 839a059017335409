// scopefuzz-format: 1
// scopefuzz-pipeline: affine-super-vectorize{virtual-vector-size=4}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A loop with step 2 is vectorized as if its step were 1
// scopefuzz-upstream: 225247
// scopefuzz-upstream-note: open
// scopefuzz-twin: with affine step, affine.for
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(7, buffer), the output calls @observe(7) instead of @observe(2).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i64, %arg1: memref<5x5xi64>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %alloca = memref.alloca() : memref<5x5xi64>
    memref.copy %arg1, %alloca : memref<5x5xi64> to memref<5x5xi64>
    affine.for %arg2 = 0 to 5 step 2 {
      affine.store %arg0, %alloca[%c1 - 1, %arg2] : memref<5x5xi64>
    }
    %0 = memref.load %alloca[%c0, %c1] : memref<5x5xi64>
    call @observe(%0) : (i64) -> ()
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
  memref.global "private" @buffer1 : memref<5x5xi64> = dense<[[1, 2, 2, 3, 6], [2, 4, 1, 6, 1], [1, 3, 5, 3, 7], [1, 5, 6, 4, 3], [5, 1, 5, 7, 7]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = memref.get_global @buffer1 : memref<5x5xi64>
    func.call @main(%0, %1) : (i64, memref<5x5xi64>) -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
