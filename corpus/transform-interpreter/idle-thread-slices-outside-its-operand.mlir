// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a slice out of bounds
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A thread with no iterations takes a slice outside of its operand
// scopefuzz-twin: with structured op, transform.structured.tile_using_for, transform.structured.tile_using_forall
// scopefuzz-twin: with linalg.pack, transform.structured.tile_using_forall
// scopefuzz-twin: with linalg.unpack, transform.structured.tile_using_forall
// scopefuzz-twin: with structured op, transform.structured.split
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,generate-runtime-verification,one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,scf-forall-to-for,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 stdbuf -oL mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The second tiling has four threads for at most three iterations. An idle thread's tile is empty,
// but its slice of the convolution's input is not, and lies past the end. MLIR's own runtime
// verification then stops the program.

// CHECK: 64
module attributes {transform.with_named_sequence} {
  func.func @main() -> i64 {
    %c7 = arith.constant 7 : index
    %filter = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
    %start = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi64>
    %input = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]> : tensor<10xi64>
    %0 = linalg.conv_1d ins(%input, %filter : tensor<10xi64>, tensor<3xi64>) outs(%start : tensor<8xi64>) -> tensor<8xi64>
    %1 = tensor.extract %0[%c7] : tensor<8xi64>
    return %1 : i64
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = func.call @main() : () -> i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.conv_1d"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [3, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %tiled_op_0, %forall_op_1 = transform.structured.tile_using_forall %tiled_op num_threads [4, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
