// scopefuzz-format: 1
// scopefuzz-pipeline: affine-super-vectorize{virtual-vector-size=4}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A vector store writes past the trip count
// scopefuzz-upstream: 218120
// scopefuzz-upstream-note: open
// scopefuzz-twin: with affine.for
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,lower-affine,convert-vector-to-llvm,convert-scf-to-openmp,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' --verify-each=false | env OMP_NUM_THREADS=1 OMP_NUM_TEAMS=1 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// For @main(7, buffer), the output calls @observe(7) instead of @observe(5).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 6
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: memref<4x4xi32>) {
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<4x4xi32>
    memref.copy %arg1, %alloc : memref<4x4xi32> to memref<4x4xi32>
    %alloc_0 = memref.alloc() : memref<4x4xi32>
    affine.for %arg2 = 1 to 4 {
      affine.for %arg3 = 0 to 1 {
        %1 = arith.index_cast %arg3 : index to i32
        affine.store %arg0, %alloc[%arg2 - 1, %arg3] : memref<4x4xi32>
      }
    }
    affine.parallel (%arg2, %arg3) = (1, 0) to (4, 1) {
      %1 = affine.load %alloc[%arg2, %arg3] : memref<4x4xi32>
      affine.store %1, %alloc_0[%arg2 - 1, %arg3] : memref<4x4xi32>
    }
    %c2 = arith.constant 2 : index
    %0 = memref.load %alloc_0[%c2, %c0] : memref<4x4xi32>
    call @observe(%0) : (i32) -> ()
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
    return
  }
  memref.global "private" @buffer1 : memref<4x4xi32> = dense<[[1, 2, 2, 3], [6, 2, 4, 1], [6, 1, 1, 3], [5, 3, 7, 1]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %1 = memref.get_global @buffer1 : memref<4x4xi32>
    func.call @main(%0, %1) : (i32, memref<4x4xi32>) -> ()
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
