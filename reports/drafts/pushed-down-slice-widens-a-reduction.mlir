// RUN: mlir-opt '--pass-pipeline=builtin.module(test-linalg-data-layout-propagation)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The slice leaves out the last element of the reduced dimension. Once it is pushed down, the
// reduction also runs over that element, and over the poison with which the other input is padded.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 45
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @main(%arg0: tensor<2x5xi32>, %arg1: tensor<2xi32>) -> tensor<2xi32> {
    %extracted_slice = tensor.extract_slice %arg0[0, 0] [2, 4] [1, 1] : tensor<2x5xi32> to tensor<2x4xi32>
    %cst = arith.constant dense<2> : tensor<2x4xi32>
    %0 = linalg.generic {indexing_maps = [#map, #map, #map1], iterator_types = ["parallel", "reduction"]} ins(%extracted_slice, %cst : tensor<2x4xi32>, tensor<2x4xi32>) outs(%arg1 : tensor<2xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      %1 = arith.muli %in, %in_0 : i32
      %2 = arith.addi %out, %1 : i32
      linalg.yield %2 : i32
    } -> tensor<2xi32>
    return %0 : tensor<2xi32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[[7, 4, 7, 4, 1], [3, 5, 4, 4, 7]]> : tensor<2x5xi32>
    %cst_0 = arith.constant dense<[1, 2]> : tensor<2xi32>
    %0 = func.call @main(%cst, %cst_0) : (tensor<2x5xi32>, tensor<2xi32>) -> tensor<2xi32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<2xi32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_1 = arith.constant 0 : index
    %extracted = tensor.extract %0[%c0_1] : tensor<2xi32>
    %2 = llvm.zext %extracted : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
