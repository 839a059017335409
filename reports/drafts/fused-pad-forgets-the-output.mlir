// RUN: mlir-opt '--pass-pipeline=builtin.module(test-linalg-pad-fusion)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The generic op reads its output operand. After the fusion its output is a slice of the filled
// tensor, so it reads the padding value instead.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 6
// CHECK-NEXT: 7
// CHECK-NEXT: 1073741824
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: f32, %arg1: tensor<4x6xf32>) -> tensor<6x7xf32> {
    %0 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1, %arg1, %arg1 : tensor<4x6xf32>, tensor<4x6xf32>, tensor<4x6xf32>) outs(%arg1 : tensor<4x6xf32>) {
    ^bb0(%in: f32, %in_0: f32, %in_1: f32, %out: f32):
      linalg.yield %out : f32
    } -> tensor<4x6xf32>
    %padded = tensor.pad %0 low[1, 0] high[1, 1] {
    ^bb0(%arg2: index, %arg3: index):
      tensor.yield %arg0 : f32
    } : tensor<4x6xf32> to tensor<6x7xf32>
    return %padded : tensor<6x7xf32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(1.000000e+00 : f32) : f32
    %cst = arith.constant dense<[[1.000000e+00, 2.000000e+00, 2.000000e+00, 3.000000e+00, 6.000000e+00, 2.000000e+00], [4.000000e+00, 1.000000e+00, 6.000000e+00, 1.000000e+00, 1.000000e+00, 3.000000e+00], [5.000000e+00, 3.000000e+00, 7.000000e+00, 1.000000e+00, 5.000000e+00, 6.000000e+00], [4.000000e+00, 3.000000e+00, 5.000000e+00, 1.000000e+00, 5.000000e+00, 7.000000e+00]]> : tensor<4x6xf32>
    %1 = func.call @main(%0, %cst) : (f32, tensor<4x6xf32>) -> tensor<6x7xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %1, %c0 : tensor<6x7xf32>
    %2 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %1, %c1 : tensor<6x7xf32>
    %3 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1_1 = arith.constant 1 : index
    %c1_2 = arith.constant 1 : index
    %extracted = tensor.extract %1[%c1_1, %c1_2] : tensor<6x7xf32>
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
