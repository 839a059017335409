// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named),func.func(tosa-to-linalg),tosa-to-arith,tosa-to-tensor,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The negation of -128 saturates to 127, and that of 127 is -127. The fold gives -128.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 3
// CHECK-NEXT: 2
// CHECK-NEXT: 129
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: tensor<2x3x2xi8>) -> tensor<2x3x2xi8> {
    %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %2 = tosa.negate %arg0, %0, %1 : (tensor<2x3x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x3x2xi8>
    %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %4 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %5 = tosa.negate %2, %3, %4 : (tensor<2x3x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x3x2xi8>
    return %5 : tensor<2x3x2xi8>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[[[-1, 0], [0, -128], [-128, 7]], [[-1, -1], [1, -1], [0, 1]]]> : tensor<2x3x2xi8>
    %0 = func.call @main(%cst) : (tensor<2x3x2xi8>) -> tensor<2x3x2xi8>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<2x3x2xi8>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %0, %c1 : tensor<2x3x2xi8>
    %2 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %0, %c2 : tensor<2x3x2xi8>
    %3 = arith.index_castui %dim_1 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_2 = arith.constant 0 : index
    %c1_3 = arith.constant 1 : index
    %c1_4 = arith.constant 1 : index
    %extracted = tensor.extract %0[%c0_2, %c1_3, %c1_4] : tensor<2x3x2xi8>
    %4 = llvm.zext %extracted : i8 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
