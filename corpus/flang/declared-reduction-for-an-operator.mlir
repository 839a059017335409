// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in Fortran::lower::genOpenMPDeclarativeConstruct, called from Fortran::lower::LoweringBridge::lower
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 182978
// scopefuzz-title: A reduction that is declared for an intrinsic operator

// The program declares a reduction of integers for .and., which OpenMP allows.

module {
  omp.declare_reduction @r9 : i32 attributes {fortran.declared = ".and."} init {
  ^bb0(%arg0: i32):
    %0 = llvm.mlir.constant(0 : i32) : i32
    omp.yield(%0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    %0 = llvm.xor %arg0, %arg1 : i32
    omp.yield(%0 : i32)
  }
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i32 : (i64) -> !llvm.ptr
    omp.parallel reduction(@r9 %1 -> %arg0 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}
