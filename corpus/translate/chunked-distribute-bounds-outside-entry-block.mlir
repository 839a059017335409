// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from lowering (%p.lastiter) is outside the entry block
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The bounds of distribute are allocated outside the entry block, and overflow the stack
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// With a chunk size, %p.lastiter and the bounds of omp.distribute are allocated in another block,
// which is not the entry block either.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(1 : i32) : i32
    omp.teams {
      omp.distribute dist_schedule_static dist_schedule_chunk_size(%1 : i32) {
        omp.loop_nest (%arg0) : i64 = (%0) to (%0) step (%0) {
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
}
