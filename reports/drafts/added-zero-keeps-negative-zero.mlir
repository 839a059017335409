// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named),func.func(tosa-to-linalg),tosa-to-arith,tosa-to-tensor,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// By the specification, and by its reference model, the sum of -0.0 and 0.0 is 0.0.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 8
// CHECK-NEXT: 2
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: tensor<?x2x1xf32>) -> tensor<?x2x1xf32> {
    %0 = "tosa.const"() <{values = dense<0.000000e+00> : tensor<1x2x1xf32>}> : () -> tensor<1x2x1xf32>
    %1 = tosa.add %0, %arg0 : (tensor<1x2x1xf32>, tensor<?x2x1xf32>) -> tensor<?x2x1xf32>
    return %1 : tensor<?x2x1xf32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[[[-0.000000e+00], [1.2676506E+30]], [[-1.000000e+00], [0x7FC00000]], [[0.000000e+00], [-1.000000e+00]], [[0.000000e+00], [0.000000e+00]], [[0x7FC00000], [1.2676506E+30]], [[-6.525000e+01], [0x7F800000]], [[-0.000000e+00], [0x7F800000]], [[7.174640e-43], [-1.000000e+00]]]> : tensor<8x2x1xf32>
    %cast = tensor.cast %cst : tensor<8x2x1xf32> to tensor<?x2x1xf32>
    %0 = func.call @main(%cast) : (tensor<?x2x1xf32>) -> tensor<?x2x1xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<?x2x1xf32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %0, %c1 : tensor<?x2x1xf32>
    %2 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %0, %c2 : tensor<?x2x1xf32>
    %3 = arith.index_castui %dim_1 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_2 = arith.constant 0 : index
    %c0_3 = arith.constant 0 : index
    %c0_4 = arith.constant 0 : index
    %extracted = tensor.extract %0[%c0_2, %c0_3, %c0_4] : tensor<?x2x1xf32>
    %4 = llvm.bitcast %extracted : f32 to i32
    %5 = llvm.zext %4 : i32 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %6 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
