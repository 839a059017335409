// scopefuzz-format: 1
// scopefuzz-pipeline: test-linalg-rank-reduce-contraction-ops
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 22
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: 225253
// scopefuzz-title: A matmul with a unit dimension loses cast_unsigned when its rank is reduced
// scopefuzz-upstream-note: open
// XFAIL: mlir-19, mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-linalg-rank-reduce-contraction-ops))' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The matmul extends its i8 operands without their sign. The vecmat that replaces it has no such
// attribute, and extends them with their sign.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 20491
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: tensor<1x2xi8>, %arg1: tensor<2x1xi8>) -> tensor<1x1xi32> {
    %cst = arith.constant dense<2> : tensor<1x1xi32>
    %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<1x2xi8>, tensor<2x1xi8>) outs(%cst : tensor<1x1xi32>) -> tensor<1x1xi32>
    return %0 : tensor<1x1xi32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[[1, -38]]> : tensor<1x2xi8>
    %cst_0 = arith.constant dense<[[-41], [93]]> : tensor<2x1xi8>
    %0 = func.call @main(%cst, %cst_0) : (tensor<1x2xi8>, tensor<2x1xi8>) -> tensor<1x1xi32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<1x1xi32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_1 = tensor.dim %0, %c1 : tensor<1x1xi32>
    %2 = arith.index_castui %dim_1 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_2 = arith.constant 0 : index
    %c0_3 = arith.constant 0 : index
    %extracted = tensor.extract %0[%c0_2, %c0_3] : tensor<1x1xi32>
    %3 = llvm.zext %extracted : i32 to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %4 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
