// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: a race
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 207125
// scopefuzz-title: The index of an inner loop is shared after the worksharing loop around it
// scopefuzz-twin: a wrong value, with fortran.index, omp.parallel private

// The index of a sequential loop in a parallel construct is private to that construct. If the loop
// stands inside an omp do, Flang makes the index private only there, so the later assignment
// changes the original variable.

module {
  omp.private {type = private} @p1 : i32
  llvm.func @main() {
    %c1_i32 = arith.constant 1 : i32
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i32 : (i64) -> !llvm.ptr
    omp.parallel private(@p1 %1 -> %arg0 : !llvm.ptr) {
      omp.wsloop {
        omp.loop_nest (%arg1) : i32 = (%c1_i32) to (%c1_i32) inclusive step (%c1_i32) {
          scf.for %arg2 = %c1_i32 to %c1_i32 step %c1_i32  : i32 {
            llvm.store %arg2, %arg0 : i32, !llvm.ptr
          } {fortran.index}
          llvm.store %c1_i32, %arg0 : i32, !llvm.ptr
          omp.yield
        }
      }
      llvm.store %c1_i32, %arg0 : i32, !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
