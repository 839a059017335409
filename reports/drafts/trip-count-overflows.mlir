// RUN: mlir-opt '--pass-pipeline=builtin.module(async-parallel-for)' %s | mlir-opt '--pass-pipeline=builtin.module(inline,symbol-dce,canonicalize,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The trip count is computed from the upper bound minus the lower one. The upper bound is far below
// the lower one, so that difference wraps to a positive number.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
module {
  func.func @main() {
    %lower = arith.constant 9223372036854775807 : index
    %upper = arith.constant -9223372036854775808 : index
    %step = arith.constant 1 : index
    scf.parallel (%i) = (%lower) to (%upper) step (%step) {
      %index = arith.index_cast %i : index to i64
      func.call @observe(%index) : (i64) -> ()
      scf.reduce
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func private @observe(%arg0: i64) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%arg0) : (i64) -> ()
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
