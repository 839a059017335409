// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 20
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 186166
// scopefuzz-title: On a GPU, the code after a parallel region runs on every thread
// scopefuzz-upstream-note: merged; on main the front end states the mode
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-24
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The call must be made once, so the kernel cannot be in SPMD mode, whose number is 2.

// CHECK: _kernel_environment = {{.*}}ConfigurationEnvironmentTy { i8 {{[01]}}, i8 {{[01]}}, i8 {{[13]}},
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @once()
  llvm.func @main() {
    omp.target {
      omp.parallel {
        %0 = llvm.mlir.constant(0 : i64) : i64
        %1 = llvm.mlir.constant(1 : i64) : i64
        omp.wsloop {
          omp.loop_nest (%arg0) : i64 = (%0) to (%1) step (%1) {
            omp.yield
          }
        }
        omp.terminator
      }
      llvm.call @once() : () -> ()
      omp.terminator
    }
    llvm.return
  }
}
