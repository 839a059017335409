// scopefuzz-format: 1
// scopefuzz-pipeline: one-shot-bufferize{bufferize-function-boundaries}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from unwritten memory
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 213241
// scopefuzz-on-main: fails
// scopefuzz-title: The output of a linalg.map is taken for unread although its body uses it
// scopefuzz-upstream-note: open; fix 221330
// scopefuzz-twin: with linalg.map
// scopefuzz-twin: a wrong value, with linalg.map
// scopefuzz-twin: transform-interpreter: with structured op, transform.bufferization.one_shot_bufferize
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries})' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The body reads %init, so the new buffer for the result needs a copy of the output operand. It
// gets none.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 8
// CHECK-NEXT: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
    %mapped = linalg.map ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<2xi32>)
      (%in: i32, %init: i32) {
        %0 = arith.addi %in, %init : i32
        linalg.yield %0 : i32
      }
    return %mapped, %arg1 : tensor<2xi32>, tensor<2xi32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[7, 4]> : tensor<2xi32>
    %cst_0 = arith.constant dense<[1, 2]> : tensor<2xi32>
    %0:2 = func.call @main(%cst, %cst_0) : (tensor<2xi32>, tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0#0, %c0 : tensor<2xi32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_1 = arith.constant 0 : index
    %extracted = tensor.extract %0#0[%c0_1] : tensor<2xi32>
    %2 = llvm.zext %extracted : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_2 = arith.constant 0 : index
    %dim_3 = tensor.dim %0#1, %c0_2 : tensor<2xi32>
    %3 = arith.index_castui %dim_3 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %4 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
