// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// This must not crash. The failure: SIGSEGV in llvm::Value::getAllMetadata, called from
// llvm::Instruction::copyMetadata

// CHECK: ModuleID
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main(%arg0: i1) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.parallel {
      omp.task {
        omp.parallel {
          llvm.cond_br %arg0, ^bb1, ^bb1
        ^bb1:
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
