// scopefuzz-format: 1
// scopefuzz-pipeline: sccp
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-title: Using one result of extract_strided_metadata makes live code look dead
// scopefuzz-on-main: fails
// scopefuzz-twin: with memref.extract_strided_metadata
// scopefuzz-twin: a wrong value, with memref.extract_strided_metadata
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(sccp)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The loop should run twice. One of its branches depends on a size from
// memref.extract_strided_metadata, and the pass then takes the counter for the constant 0, so the
// loop never ends.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<1x4x4xi32>) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    cf.br ^bb2(%c0 : index)
  ^bb1:
    %c1 = arith.constant 1 : index
    %0 = arith.addi %2, %c1 : index
    %1 = arith.cmpi slt, %0, %c2 : index
    cf.cond_br %1, ^bb2(%0 : index), ^bb3
  ^bb2(%2: index):
    %base_buffer, %offset, %sizes:3, %strides:3 = memref.extract_strided_metadata %arg0 : memref<1x4x4xi32> -> memref<i32>, index, index, index, index, index, index, index
    %3 = arith.cmpi eq, %sizes#2, %c0 : index
    cf.cond_br %3, ^bb3, ^bb1
  ^bb3:
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<1x4x4xi32> = dense<[[[7, 4, 7, 4], [1, 3, 5, 4], [4, 7, 7, 3], [4, 3, 5, 2]]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<1x4x4xi32>
    func.call @main(%0) : (memref<1x4x4xi32>) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
