// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | FileCheck %s

// The pattern drops each unit dimension from the mask, together with its operand. Here no dimension
// is left, and a create_mask of no dimension still needs one operand.

// CHECK: @main
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: memref<1xi32, strided<[1]>>) {
    %c0 = arith.constant 0 : index
    %c1_i32 = arith.constant 1 : i32
    %c1 = arith.constant 1 : index
    %0 = vector.create_mask %c1 : vector<1xi1>
    %1 = vector.transfer_read %arg0[%c0], %c1_i32, %0 {in_bounds = [true]} : memref<1xi32, strided<[1]>>, vector<1xi32>
    %2 = vector.extract %1[0] : i32 from vector<1xi32>
    call @observe_i32_i32_i32(%2) : (i32) -> ()
    return
  }
  func.func private @observe_i32_i32_i32(i32)
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.rank_reducing_subview_patterns
    } : !transform.any_op
    transform.yield 
  }
}
