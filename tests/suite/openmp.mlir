// RUN: mlir-translate -mlir-to-llvmir -split-input-file %s | FileCheck %s

llvm.func @once(%p: !llvm.ptr, %a: i32) {
  omp.parallel {
    omp.single {
      llvm.store %a, %p : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}
// -----
llvm.func @each_its_own(%p: !llvm.ptr) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %c9 = llvm.mlir.constant(9 : i32) : i32
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%c0) to (%c9) step (%c1) {
        %q = llvm.getelementptr %p[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
        llvm.store %i, %q : i32, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}
// -----
llvm.func @note(i32)
llvm.func @in_a_task(%a: i32) {
  omp.task {
    llvm.call @note(%a) : (i32) -> ()
    omp.terminator
  }
  omp.taskwait
  llvm.return
}
