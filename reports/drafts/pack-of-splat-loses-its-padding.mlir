// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The four elements fill a result of six, whose last two must be %arg0, the padding value. The fold
// makes all six 5.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 3
// CHECK-NEXT: 7
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: tensor<2x3xi32>) -> tensor<2x3xi32> {
    %cst = arith.constant dense<5> : tensor<4xi32>
    %pack = linalg.pack %cst padding_value(%arg0 : i32) inner_dims_pos = [0] inner_tiles = [3] into %arg1 : tensor<4xi32> -> tensor<2x3xi32>
    return %pack : tensor<2x3xi32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %cst = arith.constant dense<[[1, 2, 2], [3, 6, 2]]> : tensor<2x3xi32>
    %1 = func.call @main(%0, %cst) : (i32, tensor<2x3xi32>) -> tensor<2x3xi32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %1, %c0 : tensor<2x3xi32>
    %2 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %1, %c1 : tensor<2x3xi32>
    %3 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1_1 = arith.constant 1 : index
    %c1_2 = arith.constant 1 : index
    %extracted = tensor.extract %1[%c1_1, %c1_2] : tensor<2x3xi32>
    %4 = llvm.zext %extracted : i32 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
