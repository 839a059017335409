// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The pad is tiled with a forall, and its producer has a dynamic size. The fusion of that producer
// into the loop does not finish.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<?xi32>) {
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<8> : tensor<2xi32>
    %0 = linalg.div ins(%arg0, %cst : tensor<?xi32>, tensor<2xi32>) outs(%arg0 : tensor<?xi32>) -> tensor<?xi32>
    %padded = tensor.pad %0 low[0] high[1] {
    ^bb0(%arg1: index):
      tensor.yield %c0_i32 : i32
    } : tensor<?xi32> to tensor<?xi32>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["tensor.pad"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match ops{["linalg.div"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %forall_op : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
