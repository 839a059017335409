// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The translation crashes when it outlines a parallel region in which two loops are tiled. It
// succeeds with one loop, or with no parallel region.

// CHECK: ModuleID
module {
  llvm.func @main() {
    %0 = llvm.mlir.constant(4 : i64) : i64
    omp.parallel {
      %canonloop_s0 = omp.new_cli
      %canonloop_d1 = omp.new_cli
      omp.canonical_loop(%canonloop_s0) %iv_s0 : i64 in range(%0) {
        omp.canonical_loop(%canonloop_d1) %iv_d1 : i64 in range(%0) {
          omp.terminator
        }
        omp.terminator
      }
      %grid1 = omp.new_cli
      %grid2 = omp.new_cli
      %intratile1 = omp.new_cli
      %intratile2 = omp.new_cli
      omp.tile (%grid1, %grid2, %intratile1, %intratile2) <- (%canonloop_s0, %canonloop_d1) sizes(%0, %0 : i64, i64)
      omp.terminator
    }
    llvm.return
  }
}
