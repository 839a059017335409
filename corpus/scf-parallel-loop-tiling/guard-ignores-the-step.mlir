// scopefuzz-format: 1
// scopefuzz-pipeline: scf-parallel-loop-tiling{parallel-loop-tile-sizes=4 no-min-max-bounds}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 203693
// scopefuzz-on-main: fails
// scopefuzz-title: The guard of a tile multiplies by the step once too often
// scopefuzz-upstream-note: open; fix 203798
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: mlir-opt '--pass-pipeline=builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4 no-min-max-bounds})' %s | mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' --verify-each=false | env OMP_NUM_THREADS=1 OMP_NUM_TEAMS=1 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// For @main(buffer), byte 12 of argument 0 is 4 instead of 1.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<4xi32>) {
    %c1_i32 = arith.constant 1 : i32
    %c4 = arith.constant 4 : index
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    scf.parallel (%arg1) = (%c0) to (%c4) step (%c3) {
      memref.store %c1_i32, %arg0[%arg1] : memref<4xi32>
      scf.reduce 
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  memref.global "private" @buffer0 : memref<4xi32> = dense<[7, 4, 7, 4]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<4xi32>
    func.call @main(%0) : (memref<4xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<4xi32> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[12] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %6 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %7 = llvm.load %6 : !llvm.ptr -> i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %8 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%8) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
