// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 19
// scopefuzz-other-on: 17
// scopefuzz-upstream: 221293
// scopefuzz-on-main: fails
// scopefuzz-title: A vectorized insert_slice writes its source to the last dimensions, whichever one it drops
// scopefuzz-twin: with structured op, transform.structured.decompose, transform.structured.vectorize_children_and_apply_patterns
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The source of 3x3x4 goes into a slice of 3x1x3x4. It is written as if the unit dimension were the
// first, so most of the slice keeps its old values.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 3
// CHECK-NEXT: 1
// CHECK-NEXT: 3
// CHECK-NEXT: 4
// CHECK-NEXT: 1077936128
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<3x1x3x4xf32>) -> tensor<3x1x3x4xf32> {
    %cst = arith.constant 2.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<3.000000e+00> : tensor<3x3x4xf32>
    %inserted_slice = tensor.insert_slice %cst_0 into %arg0[0, 0, 0, 0] [3, 1, 3, 4] [1, 1, 1, 1] : tensor<3x3x4xf32> into tensor<3x1x3x4xf32>
    %0 = vector.transfer_read %inserted_slice[%c0, %c0, %c0, %c0], %cst {in_bounds = [true, true, true, true]} : tensor<3x1x3x4xf32>, vector<3x1x3x4xf32>
    %1 = vector.transfer_write %0, %arg0[%c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true]} : vector<3x1x3x4xf32>, tensor<3x1x3x4xf32>
    return %1 : tensor<3x1x3x4xf32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.vectorize_children_and_apply_patterns %arg0 {disable_multi_reduction_to_contract_patterns, vectorize_padding} : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[[[[7.000000e+00, 4.000000e+00, 7.000000e+00, 4.000000e+00], [1.000000e+00, 3.000000e+00, 5.000000e+00, 4.000000e+00], [4.000000e+00, 7.000000e+00, 7.000000e+00, 3.000000e+00]]], [[[4.000000e+00, 3.000000e+00, 5.000000e+00, 2.000000e+00], [5.000000e+00, 2.000000e+00, 3.000000e+00, 2.000000e+00], [7.000000e+00, 1.000000e+00, 5.000000e+00, 7.000000e+00]]], [[[3.000000e+00, 5.000000e+00, 6.000000e+00, 7.000000e+00], [5.000000e+00, 2.000000e+00, 3.000000e+00, 1.000000e+00], [6.000000e+00, 1.000000e+00, 7.000000e+00, 6.000000e+00]]]]> : tensor<3x1x3x4xf32>
    %0 = func.call @main(%cst) : (tensor<3x1x3x4xf32>) -> tensor<3x1x3x4xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<3x1x3x4xf32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %0, %c1 : tensor<3x1x3x4xf32>
    %2 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %0, %c2 : tensor<3x1x3x4xf32>
    %3 = arith.index_castui %dim_1 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %0, %c3 : tensor<3x1x3x4xf32>
    %4 = arith.index_castui %dim_2 : index to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1_3 = arith.constant 1 : index
    %c0_4 = arith.constant 0 : index
    %c0_5 = arith.constant 0 : index
    %c0_6 = arith.constant 0 : index
    %extracted = tensor.extract %0[%c1_3, %c0_4, %c0_5, %c0_6] : tensor<3x1x3x4xf32>
    %5 = llvm.bitcast %extracted : f32 to i32
    %6 = llvm.zext %5 : i32 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %7 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
