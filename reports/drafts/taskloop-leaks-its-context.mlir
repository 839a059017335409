// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// @main allocates the context of the private variables for the pattern task. Only the task's body
// frees a context, and the runtime runs copies of the pattern, each with a context of its own. So
// one block leaks each time the taskloop is reached.

// CHECK-LABEL: define void @main(
// CHECK: call void @__kmpc_taskloop
// CHECK: @free(
// CHECK-LABEL: define internal
module attributes {llvm.data_layout = "e-i64:64"} {
  omp.private {type = private} @private1 : i32 init {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    %0 = llvm.load %arg0 : !llvm.ptr -> i32
    omp.yield(%arg1 : !llvm.ptr)
  }
  llvm.func @main(%arg0: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(2 : i32) : i32
    omp.taskloop private(@private1 %arg0 -> %arg1 : !llvm.ptr) {
      omp.loop_nest (%arg2) : i32 = (%0) to (%0) inclusive step (%1) {
        omp.yield
      }
    }
    llvm.return
  }
}
