// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 181114
// scopefuzz-on-main: fixed
// scopefuzz-title: A tosa.add of zeros is folded away although they broadcast the other operand
// scopefuzz-twin: with tosa.sub
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named),func.func(tosa-to-linalg),tosa-to-arith,tosa-to-tensor,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The operand's dynamic size is 1, and that of the zeros is 2, so the result's must be 2. The types
// are equal, and the fold returns the operand.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 2
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: tensor<1x2x1xf32>) -> tensor<?x?x1xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<2x2x1xf32>
    %cast = tensor.cast %arg0 : tensor<1x2x1xf32> to tensor<?x?x1xf32>
    %0 = tosa.add %cast, %cst : (tensor<?x?x1xf32>, tensor<2x2x1xf32>) -> tensor<?x?x1xf32>
    return %0 : tensor<?x?x1xf32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[[[7.000000e+00], [4.000000e+00]]]> : tensor<1x2x1xf32>
    %0 = func.call @main(%cst) : (tensor<1x2x1xf32>) -> tensor<?x?x1xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<?x?x1xf32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %0, %c1 : tensor<?x?x1xf32>
    %2 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %0, %c2 : tensor<?x?x1xf32>
    %3 = arith.index_castui %dim_1 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %4 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
