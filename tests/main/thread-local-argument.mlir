// LLVM takes the address of a thread's copy only from a global.
llvm.func @f(%any: !llvm.ptr) -> !llvm.ptr {
  %mine = "llvm.intr.threadlocal.address"(%any) : (!llvm.ptr) -> !llvm.ptr
  llvm.return %mine : !llvm.ptr
}
