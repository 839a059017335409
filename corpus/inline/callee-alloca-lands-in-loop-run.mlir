// scopefuzz-format: 1
// scopefuzz-pipeline: inline{default-pipeline=}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: an alloca is put in a cycle
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 197562
// scopefuzz-on-main: fails
// scopefuzz-title: A callee's alloca lands in the caller's loop
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(inline{default-pipeline=})' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// Expected: the alloca stands before the cycle, or in a scope that each iteration leaves.
// 'memref.alloca' in ^bb1 of @main is in a cycle, and takes fresh stack on every iteration.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1000
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func private @f0(%arg0: i32) -> i32 {
    %c0 = arith.constant 0 : index
    %alloca = memref.alloca() : memref<65536xi32>
    memref.store %arg0, %alloca[%c0] : memref<65536xi32>
    %0 = memref.load %alloca[%c0] : memref<65536xi32>
    return %0 : i32
  }
  func.func @main() -> i32 {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1000_i32 = arith.constant 1000 : i32
    cf.br ^bb1(%c0_i32 : i32)
  ^bb1(%0: i32):
    %1 = call @f0(%0) : (i32) -> i32
    %2 = arith.addi %1, %c1_i32 : i32
    %3 = arith.cmpi slt, %2, %c1000_i32 : i32
    cf.cond_br %3, ^bb1(%2 : i32), ^bb2
  ^bb2:
    return %2 : i32
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = func.call @main() : () -> i32
    %1 = llvm.zext %0 : i32 to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
