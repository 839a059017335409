// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false %s | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The translation folds the bitcast with LLVM's constant folder. That builds each wide lane from a
// whole number of narrow ones, so it drops the bits of a lane that lies across two.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 209
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main() {
    %cst = arith.constant dense<[1, 2, 3, -4, -3, -2, -1, 0]> : vector<8xi3>
    %0 = vector.bitcast %cst : vector<8xi3> to vector<3xi8>
    %1 = vector.extract %0[0] : i8 from vector<3xi8>
    call @observe(%1) : (i8) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i8) {
    %0 = llvm.zext %arg0 : i8 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(5 : i64) : i64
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
