// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 184625
// scopefuzz-title: A teams reduction round distribute deadlocks
// scopefuzz-upstream-note: merged
// scopefuzz-on-main: fixed
// scopefuzz-twin: deadlocks, with omp.distribute, omp.teams reduction
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: env OMP_NUM_THREADS=2 OMP_NUM_TEAMS=2 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=2 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp %s | FileCheck %s --match-full-lines

// For @main(buffer), the output does not finish: a deadlock or an endless loop.

// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  llvm.func @main(%arg0: !llvm.ptr) {
    omp.teams reduction(@reduction0 %arg0 -> %arg1 : !llvm.ptr) {
      %0 = llvm.mlir.constant(9 : i32) : i32
      %1 = llvm.mlir.constant(7 : i32) : i32
      %2 = llvm.mlir.constant(1 : i32) : i32
      omp.distribute {
        omp.loop_nest (%arg2) : i32 = (%1) to (%0) step (%2) {
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
  omp.declare_reduction @reduction0 : i32 init {
  ^bb0(%arg0: i32):
    %0 = llvm.mlir.constant(0 : i32) : i32
    omp.yield(%0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    %0 = llvm.mlir.constant(0 : i32) : i32
    omp.yield(%0 : i32)
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  llvm.mlir.global internal @buffer0(dense<"0x07000000040000000700000004000000010000000300000005000000040000000400000007000000070000000300000004000000030000000500000002000000050000000200000003000000020000000700000001000000050000000700000003000000050000000600000007000000050000000200000003000000010000000600000001000000070000000600000003000000040000000500000001000000030000000400000003000000050000000600000002000000050000000400000004000000070000000500000003000000010000000700000005000000010000000100000006000000070000000400000006000000070000000700000006000000"> : tensor<256xi8>) {addr_space = 0 : i32, alignment = 16 : i64} : !llvm.array<256 x i8>
  llvm.func @test_main() {
    %0 = llvm.mlir.addressof @buffer0 : !llvm.ptr
    llvm.call @main(%0) : (!llvm.ptr) -> ()
    %1 = llvm.getelementptr %0[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 : !llvm.ptr -> i8
    %3 = llvm.zext %2 : i8 to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %4 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %5 = llvm.load %4 : !llvm.ptr -> i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %6 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
