// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'omp.declare_reduction' op expects initializer region to yield a value of the reduction type
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 205893
// scopefuzz-title: A declared reduction whose initializer is a logical constant gives invalid MLIR
// scopefuzz-upstream-note: merged

// The initializer .true. is yielded as an i1, without a conversion to the logical type of the
// reduction.

module {
  omp.declare_reduction @r7 : i1 attributes {fortran.declared = "own"} init {
  ^bb0(%arg0: i1):
    %0 = llvm.mlir.constant(true) : i1
    omp.yield(%0 : i1)
  } combiner {
  ^bb0(%arg0: i1, %arg1: i1):
    %0 = llvm.and %arg0, %arg1 : i1
    omp.yield(%0 : i1)
  }
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i1 : (i64) -> !llvm.ptr
    omp.parallel reduction(@r7 %1 -> %arg0 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}
