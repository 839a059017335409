module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.alloca_memory_space" = 5 : ui32>, llvm.data_layout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1", llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
  omp.private {type = private} @private0 : vector<4xi8> init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    %0 = llvm.load %arg0 : !llvm.ptr -> vector<4xi8>
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.alloca %1 x i32 : (i64) -> !llvm.ptr<5>
    llvm.store %0, %2 : vector<4xi8>, !llvm.ptr<5>
    omp.yield(%arg0 : !llvm.ptr)
  }
  llvm.func @f0(%arg0: !llvm.ptr {llvm.byval = vector<4xi8>}) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.parallel private(@private0 %arg0 -> %arg1 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}
