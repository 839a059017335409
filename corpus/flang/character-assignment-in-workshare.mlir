// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: An assignment of a character expression in workshare gives invalid MLIR

// The right side joins two results of achar. After the lowering of workshare, an op uses a value
// that does not dominate it, and Flang stops with an error. gfortran compiles the program.

module {
  llvm.func @main(%arg0: i32) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i32 {fortran.character} : (i64) -> !llvm.ptr
    omp.parallel {
      omp.single {
        %2 = llvm.mlir.constant(1 : i32) : i32
        %3 = llvm.and %arg0, %2 : i32
        llvm.store %3, %1 : i32, !llvm.ptr
        omp.terminator
      } {fortran.workshare}
      omp.terminator
    }
    llvm.return
  }
}
