// scopefuzz-format: 1
// scopefuzz-pipeline: sccp
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A byval argument is replaced by the address that the caller passes
// scopefuzz-twin: a race, with call
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(sccp)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// @f1 takes its argument byval, so it writes a copy of its own. The pass replaces the argument by
// the address that the only caller passes, and the store then overwrites @global0.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 131071
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  llvm.mlir.global internal @global0(131071 : i32) {addr_space = 0 : i32} : i32
  llvm.func @main() {
    %0 = llvm.mlir.addressof @global0 : !llvm.ptr
    llvm.call @f1(%0) : (!llvm.ptr) -> ()
    %1 = llvm.load %0 : !llvm.ptr -> i32
    llvm.call @observe(%1) : (i32) -> ()
    llvm.return
  }
  llvm.func internal @f1(%arg0: !llvm.ptr {llvm.byval = i32}) attributes {sym_visibility = "private"} {
    %0 = llvm.mlir.constant(1 : i32) : i32
    llvm.store %0, %arg0 : i32, !llvm.ptr
    llvm.return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
  llvm.func @test_main() {
    llvm.call @main() : () -> ()
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
