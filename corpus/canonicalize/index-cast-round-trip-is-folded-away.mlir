// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 90296
// scopefuzz-on-main: fixed
// scopefuzz-title: A narrowing round trip of index_cast is folded away
// scopefuzz-upstream-note: open; fix 189042 merged
// scopefuzz-twin: by the pattern IndexCastUIOfIndexCastUI
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(255), result 0 is 255 instead of 18446744073709551615.

// CHECK: 18446744073709551615
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: index) -> index {
    %0 = arith.index_cast %arg0 : index to i8
    %1 = arith.index_cast %0 : i8 to index
    return %1 : index
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %c255 = arith.constant 255 : index
    %0 = func.call @main(%c255) : (index) -> index
    %1 = arith.index_castui %0 : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
