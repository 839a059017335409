// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: a race
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 211439
// scopefuzz-title: A linear variable gets a wrong last value under a dynamic schedule

// After the loop the variable must have its value from the last iteration. That holds with a static
// schedule, but not with a dynamic one.

module {
  llvm.func @main(%arg0: i32, %arg1: i32) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i32 : (i64) -> !llvm.ptr
    llvm.store %arg0, %1 : i32, !llvm.ptr
    omp.parallel {
      omp.wsloop linear(%1 = %arg1 : !llvm.ptr) schedule(dynamic) {
        omp.loop_nest (%arg2) : i32 = (%arg0) to (%arg0) inclusive step (%arg1) {
          omp.yield
        }
      } {linear_var_types = [i32]}
      omp.terminator
    }
    llvm.return
  }
}
