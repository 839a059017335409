// scopefuzz-format: 1
// scopefuzz-pipeline: arith-int-range-narrowing{int-bitwidths-supported=32}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-title: An unsigned remainder of a negative value is narrowed
// scopefuzz-on-main: fails
// scopefuzz-twin: a leak, with arith.remui
// scopefuzz-twin: a wrong value, with arith.remui
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(arith-int-range-narrowing{int-bitwidths-supported=32})' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The dividend is -2, which arith.remui reads as 18446744073709551614, with the remainder 0.
// Narrowed to 32 bits it is 4294967294, whose remainder is 2.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func private @f0(%arg0: i64) {
    %0 = arith.index_cast %arg0 : i64 to index
    %c7 = arith.constant 7 : index
    %1 = arith.remui %0, %c7 : index
    call @observe(%1) : (index) -> ()
    return
  }
  func.func @main() {
    %c-2_i32 = arith.constant -2 : i32
    %0 = arith.index_cast %c-2_i32 : i32 to index
    %1 = arith.index_castui %0 : index to i64
    call @f0(%1) : (i64) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: index) {
    %0 = arith.index_castui %arg0 : index to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  llvm.func @test_main() {
    func.call @main() : () -> ()
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
