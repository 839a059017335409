// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A taskloop runs extra iterations
// scopefuzz-on-main: fails
// scopefuzz-twin: a race, with negative bound, omp.taskloop
// scopefuzz-twin: a wrong value, with omp.sections, omp.taskloop
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// UNSUPPORTED: mlir-24
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: env OMP_NUM_THREADS=1 OMP_NUM_TEAMS=1 KMP_TEAMS_THREAD_LIMIT=32 OMP_TEAMS_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=8 timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp %s | FileCheck %s --match-full-lines

// The loop counts down from 7 to 5, so it has three iterations. The translated tasks run more than
// that.

// CHECK: 3
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @main() {
    %0 = llvm.mlir.constant(-1 : i64) : i64
    %1 = llvm.mlir.constant(7 : i64) : i64
    %2 = llvm.mlir.constant(5 : i64) : i64
    omp.taskloop {
      omp.loop_nest (%arg0) : i64 = (%1) to (%2) inclusive step (%0) {
        llvm.call @observe() : () -> ()
        omp.yield
      }
    }
    llvm.return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @calls_total(0 : i64) {addr_space = 0 : i32} : i64
  llvm.func @observe() {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.addressof @calls_total : !llvm.ptr
    %2 = llvm.atomicrmw add %1, %0 monotonic : !llvm.ptr, i64
    llvm.return
  }
  llvm.func @test_main() {
    llvm.call @main() : () -> ()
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
