// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: access out of bounds
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A write that is split copies its partial tile from and to the wrong offsets
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The vector goes to a temporary buffer, of which one element must be copied to index 7. The copy
// reads index 7 of the temporary, which has 4 elements, and writes index 0 of the destination.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: memref<8xi64>) {
    %c7 = arith.constant 7 : index
    %cst = arith.constant dense<2> : vector<4xi64>
    vector.transfer_write %cst, %arg0[%c7] : vector<4xi64>, memref<8xi64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.split_transfer_full_partial
    } : !transform.any_op
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<8xi64> = dense<[7, 4, 7, 4, 1, 3, 5, 4]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<8xi64>
    func.call @main(%0) : (memref<8xi64>) -> ()
    %c7 = arith.constant 7 : index
    %1 = memref.load %0[%c7] : memref<8xi64>
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
