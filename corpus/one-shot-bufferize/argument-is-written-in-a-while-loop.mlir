// scopefuzz-format: 1
// scopefuzz-pipeline: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A tensor is written in place in a while loop that still reads its old value
// scopefuzz-twin: a write to memory that is constant, with linalg.generic, scf.while
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops})' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,scf-forall-to-parallel,convert-scf-to-openmp,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' --verify-each=false | env OMP_NUM_THREADS=4 OMP_NUM_TEAMS=4 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=4 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// The loop carries %arg3, and the forall writes to the carried value. The same region then reads
// %arg3 itself, which needs a copy. It gets none, and the read sees the write.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 8
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: index, %arg1: i64, %arg2: i16, %arg3: tensor<2x4xi64>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0:2 = scf.while (%arg4 = %c0, %arg5 = %arg3, %arg6 = %arg1) : (index, tensor<2x4xi64>, i64) -> (index, i16) {
      %1 = scf.forall (%arg7) in (%c1) shared_outs(%arg8 = %arg5) -> (tensor<2x4xi64>) {
        %cst = arith.constant dense<2> : tensor<1x4xi64>
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %cst into %arg8[%arg7, 0] [1, 4] [1, 1] : tensor<1x4xi64> into tensor<2x4xi64>
        }
      }
      %2 = arith.cmpi ult, %arg4, %arg0 : index
      %extracted = tensor.extract %arg3[%c0, %c0] : tensor<2x4xi64>
      func.call @observe(%extracted) : (i64) -> ()
      scf.condition(%2) %arg0, %arg2 : index, i16
    } do {
    ^bb0(%arg4: index, %arg5: i16):
      scf.yield %arg0, %arg3, %arg1 : index, tensor<2x4xi64>, i64
    }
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
    %c7 = arith.constant 7 : index
    %0 = llvm.mlir.constant(2 : i64) : i64
    %1 = llvm.mlir.constant(6 : i16) : i16
    %cst = arith.constant dense<[[3, 3, 6, 4], [2, 1, 7, 3]]> : tensor<2x4xi64>
    func.call @main(%c7, %0, %1, %cst) : (index, i64, i16, tensor<2x4xi64>) -> ()
    %2 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %3 = llvm.load %2 : !llvm.ptr -> i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %4 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
