// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::FloatType::getWidth, called from Fortran::lower::omp::ReductionProcessor::getReductionInitValue
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 188880
// scopefuzz-title: A declared reduction with the name of an intrinsic, for another type
// scopefuzz-upstream-note: fix 205893

// The program declares max for logicals, which OpenMP allows. Flang takes it for the intrinsic
// reduction, and asks for the least value of that type.

module {
  omp.declare_reduction @r2 : i1 attributes {fortran.declared = "max"} init {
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
    omp.parallel reduction(@r2 %1 -> %arg0 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}
