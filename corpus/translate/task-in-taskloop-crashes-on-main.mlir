// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: crash
// scopefuzz-oracle: erase-before-use
// scopefuzz-symptom: crash in llvm::MetadataTracking::track, called from llvm::OpenMPIRBuilder::finalize
// scopefuzz-upstream: none
// scopefuzz-title: A task in a taskloop
// scopefuzz-upstream-note: 187222 may be the fix
// scopefuzz-on-main: fixed
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-translate --mlir-to-llvmir %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-translate --mlir-to-llvmir %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The failure may come and go, so the test repeats. The compiler crashes in
// llvm::MetadataTracking::track, called from llvm::OpenMPIRBuilder::finalize; it fails only if
// freed memory is overwritten.

// CHECK: ModuleID
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(3 : i32) : i32
    omp.taskloop.context {
      omp.taskloop.wrapper {
        omp.loop_nest (%arg0) : i32 = (%0) to (%1) step (%0) {
          omp.task {
            omp.terminator
          }
          omp.yield
        }
      }
      omp.terminator
    } {omp.combined}
    llvm.return
  }
}
