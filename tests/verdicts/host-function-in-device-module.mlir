module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @observe_f64_f64()
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(0 : i32) : i32
    omp.wsloop {
      omp.loop_nest (%arg0) : i32 = (%0) to (%1) step (%0) {
        llvm.call @observe_f64_f64() : () -> ()
        omp.yield
      }
    }
    llvm.return
  }
}
