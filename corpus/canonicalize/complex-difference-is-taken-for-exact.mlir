// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 221384
// scopefuzz-on-main: fails
// scopefuzz-title: A complex (a - b) + b is folded to a with no fast-math flag
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-complex-to-standard,convert-math-to-llvm,convert-math-to-libm,finalize-memref-to-llvm,convert-scf-to-cf,convert-complex-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The difference is rounded, so adding b again gives 0, and not a.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: f32, %arg1: f32) -> f32 {
    %0 = complex.create %arg0, %arg0 : complex<f32>
    %cst = complex.constant [1.000000e+30 : f32, 1.000000e+30 : f32] : complex<f32>
    %1 = complex.sub %0, %cst : complex<f32>
    %2 = complex.add %1, %cst : complex<f32>
    %3 = complex.re %2 : complex<f32>
    return %3 : f32
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(1.000000e+00 : f32) : f32
    %1 = llvm.mlir.constant(6.000000e+00 : f32) : f32
    %2 = func.call @main(%0, %1) : (f32, f32) -> f32
    %3 = llvm.bitcast %2 : f32 to i32
    %4 = llvm.zext %3 : i32 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
