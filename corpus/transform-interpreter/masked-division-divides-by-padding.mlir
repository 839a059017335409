// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: division by poison
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A masked vectorization divides by the lanes that are masked off
// scopefuzz-twin: division by poison, with transform.structured.vectorize
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The vectors have four lanes for three elements. Only the transfers are masked, so the division
// also runs on the fourth lane, whose divisor is poison. That is undefined behaviour, and can trap.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 3
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<3xi32>) -> tensor<3xi32> {
    %cst = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
    %0 = linalg.div ins(%arg0, %cst : tensor<3xi32>, tensor<3xi32>) outs(%arg0 : tensor<3xi32>) -> tensor<3xi32>
    return %0 : tensor<3xi32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.div"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [4] : !transform.any_op
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[7, 4, 7]> : tensor<3xi32>
    %0 = func.call @main(%cst) : (tensor<3xi32>) -> tensor<3xi32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<3xi32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
