// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::IntegerAttr::getValue, called from mlir::getValueOrCreateConstantIndexOp
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-title: hoist_pad crashes on the pad of a slice of dynamic size
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The padded operand is a slice of a tensor whose size is dynamic. Hoisting its pad out of the one
// loop crashes while it makes an index constant.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: index, %arg1: tensor<2xf32>) {
    %extracted_slice = tensor.extract_slice %arg1[0] [%arg0] [1] : tensor<2xf32> to tensor<?xf32>
    %0 = linalg.abs ins(%extracted_slice : tensor<?xf32>) outs(%arg1 : tensor<2xf32>) -> tensor<2xf32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.abs"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %padded, %pad, %copy = transform.structured.pad %tiled_linalg_op pad_to_multiple_of [1] {copy_back_op = "none", nofold_flags = [1, 1], padding_dimensions = [0], padding_values = [0.000000e+00 : f32, 0.000000e+00 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %1 = transform.get_producer_of_operand %padded[0] : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.hoist_pad %1 by 1 loops : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
