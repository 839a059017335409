// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The omp.simd stands in a block of the outer loop that nothing branches to. Translation crashes
// when it adds the metadata of that loop.

// CHECK: ModuleID
module {
  llvm.func @main(%arg0: i64, %arg1: i64, %arg2: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.mlir.constant(0 : i64) : i64
    omp.wsloop {
      omp.loop_nest (%arg3) : i64 = (%arg1) to (%arg1) step (%arg1) {
        llvm.br ^bb1
      ^bb1:  // 2 preds: ^bb0, ^bb2
        omp.yield
      ^bb2:  // no predecessors
        %3 = llvm.mlir.constant(0 : i64) : i64
        %4 = llvm.mlir.constant(2 : i64) : i64
        omp.simd {
          omp.loop_nest (%arg4) : i64 = (%arg1) to (%arg1) step (%arg1) {
            omp.yield
          }
        }
        llvm.br ^bb1
      }
    }
    llvm.return
  }
}
