// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s | FileCheck %s

// The slot is in address space 5, as the data layout requires of an alloca. The allocas that
// replace it are made in address space 0.

// CHECK: module
// CHECK-NOT: llvm.alloca{{.*}}-> !llvm.ptr{{$}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.alloca %0 x !llvm.struct<(f64, i32, f64)> : (i32) -> !llvm.ptr<5>
    %2 = llvm.getelementptr %1[0, 0] : (!llvm.ptr<5>) -> !llvm.ptr<5>, !llvm.struct<(f64, i32, f64)>
    llvm.return
  }
}
