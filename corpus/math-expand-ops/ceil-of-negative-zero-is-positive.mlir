// scopefuzz-format: 1
// scopefuzz-pipeline: math-expand-ops
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-on-main: fails
// scopefuzz-title: ceil of -0.0 becomes 0.0
// scopefuzz-upstream: 218111
// scopefuzz-upstream-note: open; fix 218242
// scopefuzz-twin: a wrong value, with math.ceil
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(math-expand-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-math-to-funcs,convert-math-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(-0.0), the output calls @observe(0.0) instead of @observe(-0.0).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 2147483648
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: f32) {
    %0 = math.ceil %arg0 : f32
    call @observe(%0) : (f32) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: f32) {
    %0 = llvm.bitcast %arg0 : f32 to i32
    %1 = llvm.zext %0 : i32 to i64
    %2 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(-0.000000e+00 : f32) : f32
    func.call @main(%0) : (f32) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
