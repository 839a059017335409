// RUN: mlir-opt '--pass-pipeline=builtin.module(math-expand-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-math-to-funcs,convert-math-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The expansion is a binary search that halves the width at each step. For i7 its steps are 3 and
// 1, so it can count no more than 4 of the 6 leading zeros of 1.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 6
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i7) -> i7 {
    %0 = math.ctlz %arg0 : i7
    return %0 : i7
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(1 : i7) : i7
    %1 = func.call @main(%0) : (i7) -> i7
    %2 = llvm.zext %1 : i7 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
