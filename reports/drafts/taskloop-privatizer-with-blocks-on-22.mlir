// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The second privatizer has an init region of two blocks. Translation crashes.

// CHECK: ModuleID
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @main(%arg0: !llvm.ptr, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    omp.taskloop private(@private12 %arg1 -> %arg2, @private13 %arg0 -> %arg3 : !llvm.ptr, !llvm.ptr) {
      omp.loop_nest (%arg4) : i64 = (%0) to (%1) step (%0) {
        omp.yield
      }
    }
    llvm.return
  }
  omp.private {type = firstprivate} @private13 : i32 init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    llvm.br ^bb1
  ^bb1:
    omp.yield(%arg1 : !llvm.ptr)
  } copy {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg0 : !llvm.ptr)
  }
  omp.private {type = firstprivate} @private12 : i32 init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg1 : !llvm.ptr)
  } copy {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg1 : !llvm.ptr)
  }
}
