// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: 'omp.declare_reduction' op expects reduction region to yield a value of the reduction type
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A declared reduction that assigns a component gives invalid MLIR
// scopefuzz-upstream-note: 195751 is alike, and main may have a fix

// The combiner assigns to omp_out%n. Its region then yields that component, and not the derived
// type, which the verifier rejects.

module {
  omp.declare_reduction @r1 : i32 attributes {fortran.declared = "own"} init {
  ^bb0(%arg0: i32):
    %0 = llvm.mlir.constant(0 : i32) : i32
    omp.yield(%0 : i32)
  } combiner {
  ^bb0(%arg0: i32, %arg1: i32):
    %0 = llvm.or %arg0, %arg1 : i32
    omp.yield(%0 : i32)
  }
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i32 {fortran.component} : (i64) -> !llvm.ptr
    omp.parallel reduction(@r1 %1 -> %arg0 : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}
