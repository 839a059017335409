// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The output is invalid: Basic Block in function 'main' does not have terminator.

// CHECK: ModuleID
module attributes {llvm.data_layout = "e-i64:64"} {
  omp.private {type = private} @private2 : f32 init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    %0 = llvm.load %arg0 : !llvm.ptr -> f32
    llvm.br ^bb1
  ^bb1:
    omp.yield(%arg1 : !llvm.ptr)
  }
  omp.private {type = private} @private0 : i64 init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    omp.yield(%arg0 : !llvm.ptr)
  }
  llvm.func @main(%arg0: !llvm.ptr, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(1 : i32) : i32
    omp.taskloop.context private(@private0 %arg1 -> %arg2, @private2 %arg0 -> %arg3 : !llvm.ptr, !llvm.ptr) {
      omp.taskloop.wrapper {
        omp.loop_nest (%arg4) : i32 = (%0) to (%0) step (%1) {
          omp.yield
        }
      }
      omp.terminator
    } {omp.combined}
    llvm.return
  }
}
