// scopefuzz-format: 1
// scopefuzz-pipeline: int-range-optimizations
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::dataflow::IntegerRangeAnalysis::visitNonControlFlowArguments, called from mlir::dataflow::AbstractSparseForwardDataFlowAnalysis::visitRegionSuccessors
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 17 19 20 21
// scopefuzz-upstream: 180312
// scopefuzz-on-main: fixed
// scopefuzz-title: An affine.for that never runs, with an upper bound that is an operand
// scopefuzz-upstream-note: fix 183660
// scopefuzz-twin: arith-unsigned-when-equivalent: with affine.for
// scopefuzz-twin: arith-int-range-narrowing: with affine.for
// XFAIL: mlir-22

// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(int-range-optimizations)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(int-range-optimizations)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(int-range-optimizations)' %s | FileCheck %s

// The failure may come and go, so the test repeats. The loop runs from 5 to 0.

// CHECK: @main
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    affine.for %arg0 = 5 to %c0 {
    }
    return
  }
}
