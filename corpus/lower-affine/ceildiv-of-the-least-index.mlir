// scopefuzz-format: 1
// scopefuzz-pipeline: lower-affine
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 215696
// scopefuzz-on-main: fails
// scopefuzz-title: ceildiv of the least index gets the wrong sign when it is lowered
// scopefuzz-upstream-note: named in the review of that open fix
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(lower-affine)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// A dividend that is not positive is negated, divided and negated again. The negation of the least
// index is that index itself, so the quotient comes out positive.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 18227139977593961716
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (d0 ceildiv 42)>
module {
  func.func @affine_apply_ceildiv(%arg0: index) -> index {
    %0 = affine.apply #map(%arg0)
    return %0 : index
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %c-9223372036854775808 = arith.constant -9223372036854775808 : index
    %0 = func.call @affine_apply_ceildiv(%c-9223372036854775808) : (index) -> index
    %1 = arith.index_castui %0 : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
