// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: access through an undefined memref
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A buffer that is stored in another is taken for one that is only written
// scopefuzz-upstream-note: 167255 is alike
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The only use of %buffer is a store, but as the value that is stored. The allocation and that
// store are erased, so the memref that is loaded afterwards is undefined.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 7
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {transform.with_named_sequence} {
  func.func @main() -> i64 {
    %c0 = arith.constant 0 : index
    %c7_i64 = arith.constant 7 : i64
    %alloc = memref.alloc() : memref<4xi64>
    %alloca = memref.alloca() : memref<memref<4xi64>>
    memref.store %alloc, %alloca[] : memref<memref<4xi64>>
    %0 = memref.load %alloca[] : memref<memref<4xi64>>
    memref.store %c7_i64, %0[%c0] : memref<4xi64>
    %1 = memref.load %0[%c0] : memref<4xi64>
    return %1 : i64
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    transform.memref.erase_dead_alloc_and_stores %arg0 : (!transform.any_op) -> ()
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = func.call @main() : () -> i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
