// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 190614
// scopefuzz-on-main: fixed
// scopefuzz-title: A shape_cast of a broadcast becomes a broadcast that stretches another dimension
// scopefuzz-upstream-note: fix 190230
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The broadcast repeats each element along the last dimension. The shape_cast adds a dimension of
// size 1 at the end, and the one broadcast that replaces both repeats the whole vector instead.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 7
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: vector<2x1xi32>) {
    %0 = vector.broadcast %arg0 : vector<2x1xi32> to vector<1x2x2xi32>
    %1 = vector.shape_cast %0 : vector<1x2x2xi32> to vector<2x2x1xi32>
    %2 = vector.extract %1[0, 1, 0] : i32 from vector<2x2x1xi32>
    call @observe(%2) : (i32) -> ()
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
    %2 = llvm.mlir.constant(5 : i64) : i64
    return
  }
  llvm.func @test_main() {
    %cst = arith.constant dense<[[7], [4]]> : vector<2x1xi32>
    func.call @main(%cst) : (vector<2x1xi32>) -> ()
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
