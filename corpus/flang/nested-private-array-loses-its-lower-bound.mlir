// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: access out of bounds
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A private copy of a private array loses its lower bound
// scopefuzz-twin: poison from llvm.mlir.poison, with fortran.lower_bound, omp.parallel private

// The array starts at 0, and is firstprivate in a parallel region and again in a construct within.
// The inner copy is indexed as if it started at 1.

module {
  omp.private {type = firstprivate} @p2 : vector<4xi32> copy {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    %0 = llvm.load %arg0 : !llvm.ptr -> vector<4xi32>
    llvm.store %0, %arg1 : vector<4xi32>, !llvm.ptr
    omp.yield(%arg1 : !llvm.ptr)
  }
  omp.private {type = firstprivate} @p5 : vector<4xi32> copy {
  ^bb0(%arg0: !llvm.ptr, %arg1: !llvm.ptr):
    %0 = llvm.load %arg0 : !llvm.ptr -> vector<4xi32>
    llvm.store %0, %arg1 : vector<4xi32>, !llvm.ptr
    omp.yield(%arg1 : !llvm.ptr)
  }
  llvm.func @main(%arg0: i32, %arg1: i32) {
    %0 = llvm.mlir.constant(dense<0> : vector<4xi32>) : vector<4xi32>
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.alloca %1 x i32 : (i64) -> !llvm.ptr
    %3 = llvm.alloca %1 x vector<4xi32> {fortran.lower_bound = 4 : i32} : (i64) -> !llvm.ptr
    llvm.store %0, %3 : vector<4xi32>, !llvm.ptr
    omp.wsloop private(@p5 %3 -> %arg2 : !llvm.ptr) {
      omp.loop_nest (%arg3) : i32 = (%arg0) to (%arg0) inclusive step (%arg1) {
        omp.parallel {
          omp.sections private(@p2 %arg2 -> %arg4 : !llvm.ptr) {
            omp.section {
            ^bb0(%arg5: !llvm.ptr):
              %4 = llvm.getelementptr %arg5[1] : (!llvm.ptr) -> !llvm.ptr, i32
              %5 = llvm.load %4 : !llvm.ptr -> i32
              llvm.store %5, %2 : i32, !llvm.ptr
              omp.terminator
            }
            omp.terminator
          }
          omp.terminator
        }
        omp.yield
      }
    }
    llvm.return
  }
}
