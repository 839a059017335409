// RUN: mlir-opt '--pass-pipeline=builtin.module(scf-for-loop-range-folding)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The addition is folded into the bounds of the loop, where 1 + 9223372036854775807 wraps. The loop
// should run once, and does not run.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main() {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c9223372036854775807_i64 = arith.constant 9223372036854775807 : i64
    scf.for %arg0 = %c0_i64 to %c1_i64 step %c1_i64  : i64 {
      %0 = arith.addi %arg0, %c9223372036854775807_i64 : i64
      func.call @observe() : () -> ()
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe() {
    %0 = llvm.mlir.constant(1 : i64) : i64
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
