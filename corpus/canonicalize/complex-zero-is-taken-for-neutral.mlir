// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 212751
// scopefuzz-on-main: fails
// scopefuzz-title: Adding a complex zero is folded away, although -0.0 + 0.0 is 0.0
// scopefuzz-upstream-note: merged after the build of main that was tried
// scopefuzz-twin: with complex.add
// scopefuzz-twin: with complex.sub
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-complex-to-standard,convert-math-to-llvm,convert-math-to-libm,finalize-memref-to-llvm,convert-scf-to-cf,convert-complex-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The real part is -0.0, so the sum's is 0.0. The fold asks for no fast-math flag.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main() -> f32 {
    %cst = arith.constant -0.000000e+00 : f32
    %0 = call @add_zero(%cst) : (f32) -> f32
    return %0 : f32
  }
  func.func private @add_zero(%arg0: f32) -> f32 {
    %cst = complex.constant [0.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
    %0 = complex.create %arg0, %arg0 : complex<f32>
    %1 = complex.add %0, %cst : complex<f32>
    %2 = complex.re %1 : complex<f32>
    return %2 : f32
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = func.call @main() : () -> f32
    %1 = llvm.bitcast %0 : f32 to i32
    %2 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
