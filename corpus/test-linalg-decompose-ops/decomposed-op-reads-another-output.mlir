// scopefuzz-format: 1
// scopefuzz-pipeline: test-linalg-decompose-ops
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 22
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A decomposed generic op reads its first output in place of its second
// scopefuzz-twin: by the pattern DecomposeLinalgOp
// scopefuzz-twin: 'arith.addf' op operand #N must be floating-point-like, but got _, by the pattern DecomposeLinalgOp
// XFAIL: mlir-19, mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(test-linalg-decompose-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The multiplication reads the second output. In the op that is left once the addition is peeled
// off, it reads the first output instead.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 8
// CHECK-NEXT: 8
// CHECK-NEXT: 1096810496
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0, d1) -> (d0)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0, d1)>
#map3 = affine_map<(d0, d1) -> (d1, d0)>
module {
  func.func @destination_passing_style(%arg0: tensor<?xf32>, %arg1: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %0:2 = linalg.generic {indexing_maps = [#map, #map1, #map2, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg1, %arg1 : tensor<?x?xf32>, tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32, %out_1: f32):
      %1 = arith.addf %in, %out : f32
      %2 = arith.mulf %in_0, %out_1 : f32
      linalg.yield %out, %2 : f32, f32
    } -> (tensor<?x?xf32>, tensor<?x?xf32>)
    return %0#1 : tensor<?x?xf32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[7.000000e+00, 4.000000e+00, 7.000000e+00, 4.000000e+00, 1.000000e+00, 3.000000e+00, 5.000000e+00, 4.000000e+00]> : tensor<8xf32>
    %cast = tensor.cast %cst : tensor<8xf32> to tensor<?xf32>
    %cst_0 = arith.constant dense<[[1.000000e+00, 2.000000e+00, 2.000000e+00, 3.000000e+00, 6.000000e+00, 2.000000e+00, 4.000000e+00, 1.000000e+00], [6.000000e+00, 1.000000e+00, 1.000000e+00, 3.000000e+00, 5.000000e+00, 3.000000e+00, 7.000000e+00, 1.000000e+00], [5.000000e+00, 6.000000e+00, 4.000000e+00, 3.000000e+00, 5.000000e+00, 1.000000e+00, 5.000000e+00, 7.000000e+00], [7.000000e+00, 2.000000e+00, 5.000000e+00, 1.000000e+00, 4.000000e+00, 6.000000e+00, 7.000000e+00, 7.000000e+00], [2.000000e+00, 7.000000e+00, 3.000000e+00, 2.000000e+00, 4.000000e+00, 1.000000e+00, 3.000000e+00, 1.000000e+00], [1.000000e+00, 5.000000e+00, 1.000000e+00, 6.000000e+00, 2.000000e+00, 4.000000e+00, 1.000000e+00, 4.000000e+00], [1.000000e+00, 1.000000e+00, 5.000000e+00, 3.000000e+00, 2.000000e+00, 2.000000e+00, 4.000000e+00, 3.000000e+00], [6.000000e+00, 4.000000e+00, 2.000000e+00, 5.000000e+00, 7.000000e+00, 7.000000e+00, 6.000000e+00, 3.000000e+00]]> : tensor<8x8xf32>
    %cast_1 = tensor.cast %cst_0 : tensor<8x8xf32> to tensor<?x?xf32>
    %0 = func.call @destination_passing_style(%cast, %cast_1) : (tensor<?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<?x?xf32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_2 = tensor.dim %0, %c1 : tensor<?x?xf32>
    %2 = arith.index_castui %dim_2 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_3 = arith.constant 0 : index
    %c1_4 = arith.constant 1 : index
    %extracted = tensor.extract %0[%c0_3, %c1_4] : tensor<?x?xf32>
    %3 = llvm.bitcast %extracted : f32 to i32
    %4 = llvm.zext %3 : i32 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
