// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 20 21
// scopefuzz-other-on: 19 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: cmpf true or false of a converted integer
// scopefuzz-upstream-note: fixed only in the newer iree-opt
// scopefuzz-twin: with arith.cmpf, arith.uitofp
// scopefuzz-twin: with arith.cmpf, arith.sitofp
// XFAIL: mlir-17, mlir-20, mlir-21
// UNSUPPORTED: mlir-19, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @f1(7), the output calls @observe(true) instead of @observe(false).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @f1(%arg0: i32) {
    %0 = arith.sitofp %arg0 : i32 to f64
    %cst = arith.constant 0xFFF0000000000000 : f64
    %1 = arith.cmpf false, %0, %cst : f64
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
    %0 = llvm.mlir.constant(7 : i32) : i32
    func.call @f1(%0) : (i32) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
