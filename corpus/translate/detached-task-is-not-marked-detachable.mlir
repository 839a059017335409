// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 194563
// scopefuzz-title: A task with detach is allocated without the flag that makes libomp wait for its event
// scopefuzz-upstream-note: fix 194840 merged
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: env OMP_NUM_THREADS=1 OMP_NUM_TEAMS=1 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp %s | FileCheck %s --match-full-lines

// The flags of __kmpc_omp_task_alloc lack the bit for a detachable task, which Clang sets. So the
// task is complete once its body ends, and the task that depends on it runs before the event is
// fulfilled.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @f0(%arg0: !llvm.ptr, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    omp.task depend(taskdependout -> %arg1 : !llvm.ptr) detach(%arg0 : !llvm.ptr) {
      omp.terminator
    }
    omp.task depend(taskdependinout -> %arg1 : !llvm.ptr) {
      llvm.store %0, %arg1 : i64, !llvm.ptr
      omp.terminator
    }
    llvm.store %1, %arg1 : i64, !llvm.ptr
    %2 = llvm.load %arg0 : !llvm.ptr -> i64
    llvm.call @omp_fulfill_event(%2) : (i64) -> ()
    omp.taskwait
    llvm.return
  }
  llvm.func @omp_fulfill_event(i64)
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  llvm.mlir.global internal @buffer0(dense<"0x07000000040000000700000004000000010000000300000005000000040000000400000007000000070000000300000004000000030000000500000002000000050000000200000003000000020000000700000001000000050000000700000003000000050000000600000007000000050000000200000003000000010000000600000001000000070000000600000003000000040000000500000001000000030000000400000003000000050000000600000002000000050000000400000004000000070000000500000003000000010000000700000005000000010000000100000006000000070000000400000006000000070000000700000006000000"> : tensor<256xi8>) {addr_space = 0 : i32, alignment = 16 : i64} : !llvm.array<256 x i8>
  llvm.mlir.global internal @buffer1(dense<"0x01000000020000000200000003000000060000000200000004000000010000000600000001000000010000000300000005000000030000000700000001000000050000000600000004000000030000000500000001000000050000000700000007000000020000000500000001000000040000000600000007000000070000000200000007000000030000000200000004000000010000000300000001000000010000000500000001000000060000000200000004000000010000000400000001000000010000000500000003000000020000000200000004000000030000000600000004000000020000000500000007000000070000000600000003000000"> : tensor<256xi8>) {addr_space = 0 : i32, alignment = 16 : i64} : !llvm.array<256 x i8>
  llvm.func @test_main() {
    %0 = llvm.mlir.addressof @buffer0 : !llvm.ptr
    %1 = llvm.mlir.addressof @buffer1 : !llvm.ptr
    llvm.call @f0(%0, %1) : (!llvm.ptr, !llvm.ptr) -> ()
    %2 = llvm.getelementptr %1[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load %2 : !llvm.ptr -> i8
    %4 = llvm.zext %3 : i8 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %6 = llvm.load %5 : !llvm.ptr -> i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %7 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
