// scopefuzz-format: 1
// scopefuzz-pipeline: convert-index-to-llvm
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 215696
// scopefuzz-on-main: fails
// scopefuzz-title: index.ceildivs of the least value gets the wrong sign
// scopefuzz-upstream-note: open
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-index-to-llvm)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The lowering negates the dividend, which overflows for the least value. The quotient is then
// positive.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 13835058055282163712
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main() -> index {
    %idx-9223372036854775808 = index.constant -9223372036854775808
    %idx2 = index.constant 2
    %0 = call @divide(%idx-9223372036854775808, %idx2) : (index, index) -> index
    return %0 : index
  }
  func.func private @divide(%arg0: index, %arg1: index) -> index {
    %0 = index.ceildivs %arg0, %arg1
    return %0 : index
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = func.call @main() : () -> index
    %1 = arith.index_castui %0 : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
