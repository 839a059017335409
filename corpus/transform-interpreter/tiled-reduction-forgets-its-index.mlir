// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 188261
// scopefuzz-on-main: fixed
// scopefuzz-title: linalg.index restarts in each tile of a reduction that is tiled with a forall
// scopefuzz-upstream-note: merged
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | sed '/^  transform.named_sequence/,/^  }/d' | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,scf-forall-to-parallel,convert-scf-to-openmp,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' --verify-each=false | env OMP_NUM_THREADS=4 OMP_NUM_TEAMS=4 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=4 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// The body sums its own index. In the partial reductions that index is not shifted by the offset of
// the tile, so each tile counts from zero.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4629418941960159232
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<?xf64>) -> tensor<f64> {
    %cst = arith.constant dense<3.000000e+00> : tensor<f64>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map1], iterator_types = ["reduction"]} ins(%arg0, %cst : tensor<?xf64>, tensor<f64>) outs(%cst : tensor<f64>) {
    ^bb0(%in: f64, %in_0: f64, %out: f64):
      %1 = linalg.index 0 : index
      %2 = arith.index_cast %1 : index to i64
      %3 = arith.sitofp %2 : i64 to f64
      %4 = arith.addf %out, %3 : f64
      linalg.yield %4 : f64
    } -> tensor<f64>
    return %0 : tensor<f64>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op, %split_op, %combining_op, %forall_op = transform.structured.tile_reduction_using_forall %0 by tile_sizes = [3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[7.000000e+00, 4.000000e+00, 7.000000e+00, 4.000000e+00, 1.000000e+00, 3.000000e+00, 5.000000e+00, 4.000000e+00]> : tensor<8xf64>
    %cast = tensor.cast %cst : tensor<8xf64> to tensor<?xf64>
    %0 = func.call @main(%cast) : (tensor<?xf64>) -> tensor<f64>
    %extracted = tensor.extract %0[] : tensor<f64>
    %1 = llvm.bitcast %extracted : f64 to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
