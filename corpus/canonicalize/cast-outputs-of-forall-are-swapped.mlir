// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 172981
// scopefuzz-on-main: fixed
// scopefuzz-title: Folding the casts of a forall's outputs swaps its insertions
// scopefuzz-upstream-note: fix 189162
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,scf-forall-to-parallel,convert-scf-to-openmp,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' --verify-each=false | env OMP_NUM_THREADS=4 OMP_NUM_TEAMS=4 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=4 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// The insertions of the terminator are not in the order of the shared outputs. When the casts are
// folded, the nth insertion is given the nth output as its destination.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 8
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: i32) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %cst = arith.constant dense<2> : tensor<1x4x1xi32>
    %cast = tensor.cast %cst : tensor<1x4x1xi32> to tensor<?x4x1xi32>
    %0:2 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %cast, %arg3 = %cast) -> (tensor<?x4x1xi32>, tensor<?x4x1xi32>) {
      %extracted_slice = tensor.extract_slice %cst[%arg1, 0, 0] [1, %c4, %c1] [2, 1, 1] : tensor<1x4x1xi32> to tensor<1x?x?xi32>
      %inserted = tensor.insert %arg0 into %extracted_slice[%c0, %c1, %c0] : tensor<1x?x?xi32>
      %extracted_slice_0 = tensor.extract_slice %cast[%arg1, 0, 0] [1, %c4, %c1] [2, 1, 1] : tensor<?x4x1xi32> to tensor<1x?x?xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %inserted into %arg3[%arg1, 0, 0] [1, %c4, %c1] [2, 1, 1] : tensor<1x?x?xi32> into tensor<?x4x1xi32>
        tensor.parallel_insert_slice %extracted_slice_0 into %arg2[%arg1, 0, 0] [1, %c4, %c1] [2, 1, 1] : tensor<1x?x?xi32> into tensor<?x4x1xi32>
      }
    }
    %extracted = tensor.extract %0#1[%c0, %c1, %c0] : tensor<?x4x1xi32>
    call @observe(%extracted) : (i32) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  func.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %3 = llvm.atomicrmw add %2, %1 monotonic : !llvm.ptr, i64
    %4 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %5 = llvm.atomicrmw add %4, %0 monotonic : !llvm.ptr, i64
    %6 = llvm.mlir.constant(5 : i64) : i64
    return
  }
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    func.call @main(%0) : (i32) -> ()
    %1 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %2 = llvm.load %1 : !llvm.ptr -> i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
