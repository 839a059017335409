// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: division by zero
// scopefuzz-fails-on: 20 21
// scopefuzz-passes-on: 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 170863
// scopefuzz-upstream-note: merged
// scopefuzz-on-main: fixed
// scopefuzz-title: A wsloop with a chunk size and no iterations divides by zero
// scopefuzz-twin: division by zero, with omp.distribute chunk
// XFAIL: mlir-20, mlir-21
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-runner, mlir_c_runner_utils, libomp

// RUN: timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp %s | FileCheck %s --match-full-lines

// For @main(0), the output is killed: SIGFPE.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NOT: {{[0-9]+}}
module {
  llvm.func @main(%arg0: i32) {
    %0 = llvm.mlir.constant(1 : i32) : i32
    omp.wsloop schedule(static = %0 : i32) {
      omp.loop_nest (%arg1) : i32 = (%0) to (%arg0) step (%0) {
        llvm.call @observe(%arg1) : (i32) -> ()
        omp.yield
      }
    }
    llvm.return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(0 : i32) : i32
    llvm.call @main(%0) : (i32) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
