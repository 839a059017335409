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
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The second tiling has four threads for at most three iterations. An idle thread's tile is empty,
// but its slice of the convolution's input is not, and lies past the end.

// CHECK: @main
// CHECK-NOT: tensor.extract_slice %{{[^ ,]+}}[%{{[^ ,]+}}] [%{{[^ ,]+}}] [1] : tensor<10xf64> to tensor<?xf64>
// CHECK-NOT: tensor.extract_slice %{{[^ ,]+}}[0] [3] [1] : tensor<3xf64> to tensor<3xf64>
// CHECK-NOT: tensor.extract_slice %{{[^ ,]+}}[%{{[^ ,]+}}] [%{{[^ ,]+}}] [1] : tensor<8xf64> to tensor<?xf64>
// CHECK-NOT: tensor.extract_slice %{{[^ ,]+}}[%{{[^ ,]+}}] [%{{[^ ,]+}}] [1] : tensor<?xf64> to tensor<?xf64>
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[1.000000e+00, 2.000000e+00, 3.000000e+00]> : tensor<3xf64>
    %cst_0 = arith.constant dense<[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00, 5.000000e+00, 6.000000e+00, 7.000000e+00, 8.000000e+00]> : tensor<8xf64>
    %cst_1 = arith.constant dense<[-1.000000e+00, -2.000000e+00, 0.000000e+00, -3.000000e+00, 4.000000e+00, 1.000000e+00, 4.000000e+00, 1.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<10xf64>
    %0 = linalg.conv_1d ins(%cst_1, %cst : tensor<10xf64>, tensor<3xf64>) outs(%cst_0 : tensor<8xf64>) -> tensor<8xf64>
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.conv_1d"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [3, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %tiled_op_0, %forall_op_1 = transform.structured.tile_using_forall %tiled_op num_threads [4, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
