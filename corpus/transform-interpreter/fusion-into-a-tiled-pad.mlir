// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::OpTrait::impl::verifyIsIsolatedFromAbove, called from mlir::verify
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A producer is fused into the forall of a tiled pad, and the IR is left broken
// scopefuzz-twin: crash in mlir::tensor::DimOp::fold, called from mlir::Operation::fold, with transform.structured.fuse_into_containing_op, transform.structured.tile_using_forall
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The tiled pad takes its slice of the producer inside an scf.if, and the producer has a second
// user. After the fusion the verifier crashes.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<3x1x2x2x2xi64>, %arg1: tensor<5x2x2xi64>) {
    %c0_i64 = arith.constant 0 : i64
    %unpack = linalg.unpack %arg0 inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %arg1 : tensor<3x1x2x2x2xi64> -> tensor<5x2x2xi64>
    %pack = linalg.pack %unpack padding_value(%c0_i64 : i64) inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %arg0 : tensor<5x2x2xi64> -> tensor<3x1x2x2x2xi64>
    %padded = tensor.pad %unpack low[0, 1, 0] high[0, 0, 1] {
    ^bb0(%arg2: index, %arg3: index, %arg4: index):
      tensor.yield %c0_i64 : i64
    } : tensor<5x2x2xi64> to tensor<5x3x3xi64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["tensor.pad"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match ops{["linalg.unpack"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 num_threads [1, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %forall_op : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
