// RUN: mlir-opt '--pass-pipeline=builtin.module(linalg-fuse-elementwise-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The producer adds %arg0 to its own output, once for each element. Fused into the reduction, it
// does so again in each iteration of the consumer's parallel loop.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 9
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d1)>
#map3 = affine_map<(d0, d1) -> (d0)>
module {
  func.func @main(%arg0: i8) {
    %cst = arith.constant dense<2> : tensor<2xi8>
    %c1 = arith.constant 1 : index
    %cst_0 = arith.constant dense<3> : tensor<3xi8>
    %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%cst : tensor<2xi8>) outs(%cst : tensor<2xi8>) {
    ^bb0(%in: i8, %out: i8):
      %2 = arith.addi %out, %arg0 : i8
      linalg.yield %2 : i8
    } -> tensor<2xi8>
    %cst_1 = arith.constant dense<4> : tensor<3x2xi8>
    %1 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "reduction"]} ins(%cst_1, %0 : tensor<3x2xi8>, tensor<2xi8>) outs(%cst_0 : tensor<3xi8>) {
    ^bb0(%in: i8, %in_2: i8, %out: i8):
      linalg.yield %in_2 : i8
    } -> tensor<3xi8>
    %extracted = tensor.extract %1[%c1] : tensor<3xi8>
    call @observe(%extracted) : (i8) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i8) {
    %0 = llvm.zext %arg0 : i8 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(5 : i64) : i64
    return
  }
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i8) : i8
    func.call @main(%0) : (i8) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
