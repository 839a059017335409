module {
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = omp.map.info var_ptr(%arg0 : !llvm.ptr, i64) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
    omp.target map_entries(%0 -> %arg1 : !llvm.ptr) {
      %1 = llvm.mlir.constant(1 : i64) : i64
      llvm.store %1, %arg1 : i64, !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
