// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: An unsigned index.cmp of a difference with zero becomes one of its operands
// scopefuzz-upstream: 216042
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(0), the output calls @observe(true) instead of @observe(false).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: index) {
    %c0 = arith.constant 0 : index
    %idx1 = index.constant 1
    %0 = index.sub %arg0, %idx1
    %1 = index.cmp ult(%0, %c0)
    call @observe(%1) : (i1) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i1) {
    %0 = llvm.zext %arg0 : i1 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  llvm.func @test_main() {
    %c0 = arith.constant 0 : index
    func.call @main(%c0) : (index) -> ()
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
