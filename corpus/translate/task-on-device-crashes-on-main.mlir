// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in llvm::OpenMPIRBuilder::finalize, called from mlir::translateModuleToLLVMIR
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: Outlining a task in device code
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The compiler crashes in llvm::OpenMPIRBuilder::finalize, called from
// mlir::translateModuleToLLVMIR.

// CHECK: ModuleID
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main() attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    %0 = llvm.mlir.constant(2 : i32) : i32
    %1 = llvm.mlir.constant(0 : i32) : i32
    %2 = llvm.mlir.constant(1 : i32) : i32
    omp.taskloop.context {
      omp.taskloop.wrapper {
        omp.loop_nest (%arg0) : i32 = (%1) to (%0) inclusive step (%2) {
          omp.yield
        }
      }
      omp.terminator
    } {omp.combined}
    llvm.return
  }
}
