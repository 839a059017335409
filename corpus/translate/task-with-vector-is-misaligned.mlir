// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: is killed
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A vector that a task captures is misaligned
// scopefuzz-twin: an access that may be misaligned, with omp.task
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: env OMP_NUM_THREADS=1 OMP_NUM_TEAMS=1 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp %s | FileCheck %s --match-full-lines

// The task's captures are loaded with the 16-byte alignment of vector<2xi64>, but the runtime
// aligns the block that holds them only to 8 bytes. On x86-64 the load faults.

// CHECK: 7
// CHECK-NEXT: 0
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @main(%arg0: i64, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(dense<1> : vector<2xi64>) : vector<2xi64>
    %2 = llvm.insertelement %arg0, %1[%0 : i32] : vector<2xi64>
    omp.task {
      llvm.store %2, %arg1 {alignment = 8 : i64} : vector<2xi64>, !llvm.ptr
      omp.terminator
    }
    omp.taskwait
    llvm.return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  llvm.mlir.global internal @buffer1(dense<"0x01000000020000000200000003000000060000000200000004000000010000000600000001000000010000000300000005000000030000000700000001000000050000000600000004000000030000000500000001000000050000000700000007000000020000000500000001000000040000000600000007000000070000000200000007000000030000000200000004000000010000000300000001000000010000000500000001000000060000000200000004000000010000000400000001000000010000000500000003000000020000000200000004000000030000000600000004000000020000000500000007000000070000000600000003000000"> : tensor<256xi8>) {addr_space = 0 : i32, alignment = 16 : i64} : !llvm.array<256 x i8>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = llvm.mlir.addressof @buffer1 : !llvm.ptr
    llvm.call @main(%0, %1) : (i64, !llvm.ptr) -> ()
    %2 = llvm.getelementptr %1[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load %2 : !llvm.ptr -> i8
    %4 = llvm.zext %3 : i8 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.getelementptr %1[4] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 : !llvm.ptr -> i8
    %7 = llvm.zext %6 : i8 to i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %8 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 : !llvm.ptr -> i8
    %10 = llvm.zext %9 : i8 to i64
    llvm.call @printU64(%10) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %11 = llvm.getelementptr %1[12] : (!llvm.ptr) -> !llvm.ptr, i8
    %12 = llvm.load %11 : !llvm.ptr -> i8
    %13 = llvm.zext %12 : i8 to i64
    llvm.call @printU64(%13) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %14 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %15 = llvm.load %14 : !llvm.ptr -> i64
    llvm.call @printU64(%15) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %16 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%16) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
