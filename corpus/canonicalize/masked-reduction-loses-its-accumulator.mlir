// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-title: A masked reduction over a unit dimension loses its accumulator
// scopefuzz-on-main: fails
// scopefuzz-twin: with vector.mask, vector.multi_reduction
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// No lane of the mask is set, so the result must be the accumulator, 2. The rewrite of a reduction
// over a unit dimension selects the source there.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main() {
    %cst = arith.constant dense<0> : vector<1x1xi32>
    %cst_0 = arith.constant dense<2> : vector<1xi32>
    %cst_1 = arith.constant dense<false> : vector<1x1xi1>
    %0 = vector.mask %cst_1 { vector.multi_reduction <add>, %cst, %cst_0 [0] : vector<1x1xi32> to vector<1xi32> } : vector<1x1xi1> -> vector<1xi32>
    %1 = vector.extract %0[0] : i32 from vector<1xi32>
    call @observe(%1) : (i32) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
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
