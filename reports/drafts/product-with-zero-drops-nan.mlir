// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named),func.func(tosa-to-linalg),tosa-to-arith,tosa-to-tensor,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// By the specification, and by its reference model, zero times NaN or an infinity is NaN.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 1
// CHECK-NEXT: 3
// CHECK-NEXT: 4
// CHECK-NEXT: {{.*}}
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: tensor<1xi8>, %arg1: tensor<2x1x3x4xf32>) -> tensor<2x1x3x4xf32> {
    %0 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<2x1x3x4xf32>}> : () -> tensor<2x1x3x4xf32>
    %1 = tosa.mul %arg1, %0, %arg0 : (tensor<2x1x3x4xf32>, tensor<2x1x3x4xf32>, tensor<1xi8>) -> tensor<2x1x3x4xf32>
    return %1 : tensor<2x1x3x4xf32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<0> : tensor<1xi8>
    %cst_0 = arith.constant dense<[[[[0x7F800000, 7.174640e-43, 7.174640e-43, 1.2676506E+30], [-0.000000e+00, 1.2676506E+30, 3.062500e+01, 7.174640e-43], [0.000000e+00, -1.000000e+00, 3.000000e+00, 7.174640e-43]]], [[[7.174640e-43, 0x7FC00000, 0xFF800000, 4.987500e+01], [0xFF800000, 0xFF800000, 0x7FC00000, 0xFF800000], [0x7F800000, 0x7FC00000, -0.000000e+00, 7.174640e-43]]]]> : tensor<2x1x3x4xf32>
    %0 = func.call @main(%cst, %cst_0) : (tensor<1xi8>, tensor<2x1x3x4xf32>) -> tensor<2x1x3x4xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<2x1x3x4xf32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_1 = tensor.dim %0, %c1 : tensor<2x1x3x4xf32>
    %2 = arith.index_castui %dim_1 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c2 = arith.constant 2 : index
    %dim_2 = tensor.dim %0, %c2 : tensor<2x1x3x4xf32>
    %3 = arith.index_castui %dim_2 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c3 = arith.constant 3 : index
    %dim_3 = tensor.dim %0, %c3 : tensor<2x1x3x4xf32>
    %4 = arith.index_castui %dim_3 : index to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_4 = arith.constant 0 : index
    %c0_5 = arith.constant 0 : index
    %c0_6 = arith.constant 0 : index
    %c0_7 = arith.constant 0 : index
    %extracted = tensor.extract %0[%c0_4, %c0_5, %c0_6, %c0_7] : tensor<2x1x3x4xf32>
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
