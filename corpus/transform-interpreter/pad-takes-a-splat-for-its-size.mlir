// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'linalg.broadcast' op input dim N should match init dim N. input: N, init: N
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The value of a splat constant is taken for its size when it is padded
// scopefuzz-twin: does not finish, with structured op, transform.structured.pad
// scopefuzz-twin: LLVM ERROR: SmallVector unable to grow. Requested capacity (N) is larger than maximum value for size type (N) in mlir::tensor::PadOp::build, called from mlir::tensor::PadOp::create
// scopefuzz-twin: offset N is out-of-bounds: N >= N
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The padded size of a constant operand is computed from the value of its elements, and not from
// its shape.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
    %cst_0 = arith.constant dense<3> : tensor<1x2x2xi32>
    %broadcasted = linalg.broadcast ins(%cst : tensor<2x2xi32>) outs(%cst_0 : tensor<1x2x2xi32>) dimensions = [0] 
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.broadcast"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %padded, %pad, %copy = transform.structured.pad %0 pad_to_multiple_of [2, 2, 1] {copy_back_op = "none", nofold_flags = [0, 0], padding_dimensions = [0, 1, 2], padding_values = [0 : i32, 0 : i32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
