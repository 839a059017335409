// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// On AMDGPU, allocas are in address space 5. The bounds of the loop that runs the sections are
// allocated there, and are passed to the runtime with no cast to a generic pointer.

// CHECK: ModuleID
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main() attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.sections {
      omp.section {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
