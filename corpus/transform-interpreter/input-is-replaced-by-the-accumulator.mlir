// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: An input that is also the output is replaced by the accumulator of a reduction
// scopefuzz-twin: with structured op, transform.apply_patterns.linalg.erase_unnecessary_inputs
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The third input is the same tensor as the output, with the same map. The body is made to read
// %out in its place, but in a reduction that changes with each iteration, and the input does not.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: i32, %arg1: tensor<4xi32>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<7> : tensor<i32>
    %0 = linalg.generic {indexing_maps = [#map, #map, #map1, #map1], iterator_types = ["reduction"]} ins(%arg1, %arg1, %cst : tensor<4xi32>, tensor<4xi32>, tensor<i32>) outs(%cst : tensor<i32>) {
    ^bb0(%in: i32, %in_0: i32, %in_1: i32, %out: i32):
      %1 = arith.subi %in_1, %arg0 : i32
      linalg.yield %1 : i32
    } -> tensor<i32>
    %expanded = tensor.expand_shape %0 [] output_shape [1] : tensor<i32> into tensor<1xi32>
    %extracted = tensor.extract %expanded[%c0] : tensor<1xi32>
    call @observe(%extracted) : (i32) -> ()
    return
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.erase_unnecessary_inputs
    } : !transform.any_op
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(5 : i64) : i64
    return
  }
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %cst = arith.constant dense<[1, 2, 2, 3]> : tensor<4xi32>
    func.call @main(%0, %cst) : (i32, tensor<4xi32>) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
