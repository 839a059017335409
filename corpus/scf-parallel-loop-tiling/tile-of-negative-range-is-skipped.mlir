// scopefuzz-format: 1
// scopefuzz-pipeline: scf-parallel-loop-tiling{parallel-loop-tile-sizes=4 no-min-max-bounds}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: The guard of a tile compares a negative index as unsigned
// scopefuzz-upstream: 223233
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: mlir-opt '--pass-pipeline=builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4 no-min-max-bounds})' %s | mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' --verify-each=false | env OMP_NUM_THREADS=1 OMP_NUM_TEAMS=1 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// For @main(7, buffer), byte 0 of argument 1 is 1 instead of 7.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 7
// CHECK-NEXT: 7
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: memref<3x3xi32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c-2 = arith.constant -2 : index
    scf.parallel (%arg2, %arg3) = (%c-2, %c0) to (%c1, %c1) step (%c1, %c1) {
      %c2 = arith.constant 2 : index
      %0 = arith.addi %arg2, %c2 : index
      memref.store %arg0, %arg1[%0, %arg3] : memref<3x3xi32>
      scf.reduce 
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  memref.global "private" @buffer1 : memref<3x3xi32> = dense<[[1, 2, 2], [3, 6, 2], [4, 1, 6]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %1 = memref.get_global @buffer1 : memref<3x3xi32>
    func.call @main(%0, %1) : (i32, memref<3x3xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %1 : memref<3x3xi32> -> index
    %2 = arith.index_castui %intptr : index to i64
    %3 = llvm.inttoptr %2 : i64 to !llvm.ptr
    %4 = llvm.getelementptr %3[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 : !llvm.ptr -> i8
    %6 = llvm.zext %5 : i8 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %intptr_0 = memref.extract_aligned_pointer_as_index %1 : memref<3x3xi32> -> index
    %7 = arith.index_castui %intptr_0 : index to i64
    %8 = llvm.inttoptr %7 : i64 to !llvm.ptr
    %9 = llvm.getelementptr %8[12] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 : !llvm.ptr -> i8
    %11 = llvm.zext %10 : i8 to i64
    llvm.call @printU64(%11) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %12 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %13 = llvm.load %12 : !llvm.ptr -> i64
    llvm.call @printU64(%13) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %14 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%14) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
