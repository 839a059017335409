module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.func @main() attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i64 : (i64) -> !llvm.ptr<5>
    %2 = llvm.addrspacecast %1 : !llvm.ptr<5> to !llvm.ptr
    omp.parallel private(@private0 %2 -> %arg0 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
  omp.private {type = firstprivate} @private0 : i64 copy {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    %0 = llvm.load %arg0 : !llvm.ptr -> i64
    llvm.store %0, %arg1 : i64, !llvm.ptr
    omp.yield(%arg1 : !llvm.ptr)
  }
}
