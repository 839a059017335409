// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: race
// scopefuzz-symptom: a race
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: The index of a simd loop is written back although it is private

// With private(i), the original variable must keep its value. Flang stores the index's last value
// to it, which is also a race if the loop is inside a parallel region.

module {
  llvm.func @main(%arg0: i32, %arg1: i32) {
    omp.parallel {
      omp.simd {
        omp.loop_nest (%arg2) : i32 = (%arg1) to (%arg1) inclusive step (%arg1) {
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
}
