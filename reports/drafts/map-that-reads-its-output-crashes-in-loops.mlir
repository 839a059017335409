// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The body of the map uses the block argument of its output. No load is made for that argument, so
// the body is cloned with a null operand.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %cst = arith.constant dense<[[[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00, 5.000000e+00, 6.000000e+00, 7.000000e+00, 8.000000e+00], [9.000000e+00, 1.000000e+01, 1.100000e+01, 1.200000e+01, 1.300000e+01, 1.400000e+01, 1.500000e+01, 1.600000e+01]], [[1.700000e+01, 1.800000e+01, 1.900000e+01, 2.000000e+01, 2.100000e+01, 2.200000e+01, 2.300000e+01, 2.400000e+01], [2.500000e+01, 2.600000e+01, 2.700000e+01, 2.800000e+01, 2.900000e+01, 3.000000e+01, 3.100000e+01, 3.200000e+01]]]> : tensor<2x2x8xf64>
    %mapped = linalg.map ins(%cst : tensor<2x2x8xf64>) outs(%cst : tensor<2x2x8xf64>) {__mark0}
      (%in: f64, %init: f64) {
        %0 = arith.addf %init, %in : f64
        linalg.yield %0 : f64
      }
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.bufferization.one_shot_bufferize %0 {allow_return_allocs_from_loops = true} : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match attributes {__mark0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.structured.convert_to_loops %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
