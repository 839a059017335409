// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: address-space
// scopefuzz-symptom: Call parameter type does not match function signature!
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: On AMDGPU, a private variable of a task lacks an address-space cast
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// On AMDGPU, allocas are in address space 5. The private copy of the task is allocated there, and
// is passed to a call that takes a generic pointer, with no cast.

// CHECK: ModuleID
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main(%arg0: !llvm.ptr) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.task private(@private1 %arg0 -> %arg1 : !llvm.ptr) {
      llvm.call @escape_ptr(%arg1) : (!llvm.ptr) -> ()
      omp.terminator
    }
    llvm.return
  }
  llvm.func @escape_ptr(!llvm.ptr)
  omp.private {type = private} @private1 : i64
}
