// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: Intrinsic has incorrect argument type!
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 193430
// scopefuzz-title: A declared reduction of an array or an allocatable gives invalid LLVM IR
// scopefuzz-upstream-note: fix 186765
// scopefuzz-twin: with fortran.allocatable, fortran.declared
// scopefuzz-twin: access out of bounds, with fortran.allocatable, fortran.declared

// A reduction that is declared for a type applies to each element of an array of that type. Flang
// uses the scalar's combiner on the array's descriptor, and the verifier rejects the result.

module {
  omp.declare_reduction @r6 : vector<4xi32> attributes {fortran.declared = "own"} init {
  ^bb0(%arg0: vector<4xi32>):
    %0 = llvm.mlir.constant(dense<0> : vector<4xi32>) : vector<4xi32>
    omp.yield(%0 : vector<4xi32>)
  } combiner {
  ^bb0(%arg0: vector<4xi32>, %arg1: vector<4xi32>):
    %0 = llvm.or %arg0, %arg1 : vector<4xi32>
    omp.yield(%0 : vector<4xi32>)
  }
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x vector<4xi32> : (i64) -> !llvm.ptr
    omp.parallel reduction(@r6 %1 -> %arg0 : !llvm.ptr) {
      %2 = llvm.mlir.constant(dense<[9, 32, 17, 2]> : vector<4xi32>) : vector<4xi32>
      llvm.store %2, %arg0 : vector<4xi32>, !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
