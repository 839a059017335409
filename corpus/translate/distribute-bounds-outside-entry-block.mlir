// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: alloca-scope
// scopefuzz-symptom: a static alloca from lowering (%p.lastiter) is outside the entry block
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The bounds of distribute are allocated outside the entry block, and overflow the stack
// scopefuzz-effect: wrong-code
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// %p.lastiter and the bounds of omp.distribute are allocated in distribute.alloca, and not in the
// entry block of @main..omp_par. Inside a loop, they take more stack in each iteration.

// CHECK-LABEL: define {{.*}}@main..omp_par(
// CHECK: {{^ *(br|switch|ret) }}
// CHECK-NOT: alloca i32, align
// CHECK: {{^[}]$}}
module {
  llvm.func @main() {
    %0 = llvm.mlir.constant(0 : i64) : i64
    omp.teams {
      %1 = llvm.mlir.constant(1 : i64) : i64
      omp.distribute {
        omp.loop_nest (%arg0) : i64 = (%0) to (%0) step (%1) {
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
}
