// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 222143
// scopefuzz-on-main: fails
// scopefuzz-title: The results of a forall of one iteration follow the order of its insertions
// scopefuzz-twin: a wrong value, with parallel loop, tensor.parallel_insert_slice
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,scf-forall-to-parallel,convert-scf-to-openmp,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' --verify-each=false | env OMP_NUM_THREADS=4 OMP_NUM_TEAMS=4 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=4 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// The insertions of the terminator are not in the order of the shared outputs. When the loop is
// replaced by its body, the nth insertion becomes the nth result.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (d0)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<3xi64>) {
    %cst = arith.constant dense<0> : tensor<1xi64>
    %c1_i64 = arith.constant 1 : i64
    %cst_0 = arith.constant dense<0> : tensor<3xi64>
    %cst_1 = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
    %0:3 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %cst_0, %arg3 = %cst_0, %arg4 = %cst_1) -> (tensor<3xi64>, tensor<3xi64>, tensor<3xi64>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %cst into %arg4[%arg1] [1] [1] : tensor<1xi64> into tensor<3xi64>
        tensor.parallel_insert_slice %cst into %arg2[%arg1] [1] [1] : tensor<1xi64> into tensor<3xi64>
        tensor.parallel_insert_slice %cst into %arg3[%arg1] [1] [1] : tensor<1xi64> into tensor<3xi64>
      }
    }
    %1 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel"]} ins(%cst_1, %cst_0, %0#2 : tensor<3xi64>, tensor<3xi64>, tensor<3xi64>) outs(%arg0 : tensor<3xi64>) {
    ^bb0(%in: i64, %in_2: i64, %in_3: i64, %out: i64):
      linalg.yield %c1_i64 : i64
    } -> tensor<3xi64>
    %c1 = arith.constant 1 : index
    %extracted = tensor.extract %0#0[%c1] : tensor<3xi64>
    call @observe(%extracted) : (i64) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  func.func @observe(%arg0: i64) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %2 = llvm.atomicrmw add %1, %0 monotonic : !llvm.ptr, i64
    %3 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %4 = llvm.atomicrmw add %3, %arg0 monotonic : !llvm.ptr, i64
    %5 = llvm.mlir.constant(5 : i64) : i64
    return
  }
  llvm.func @test_main() {
    %cst = arith.constant dense<[7, 4, 7]> : tensor<3xi64>
    func.call @main(%cst) : (tensor<3xi64>) -> ()
    %0 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %1 = llvm.load %0 : !llvm.ptr -> i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
