// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 191490
// scopefuzz-on-main: fixed
// scopefuzz-title: An atomic update of a struct moves only as many bytes as a pointer has
// scopefuzz-twin: with llvm.insertvalue, omp.atomic.update
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The struct has 16 bytes, as a complex(8) has. __atomic_load and __atomic_compare_exchange are
// given the size 8, so its second half is not updated.

// CHECK: @__atomic_compare_exchange(i64 16,
llvm.func @main(%p: !llvm.ptr) {
  %two = llvm.mlir.constant(2 : i64) : i64
  %three = llvm.mlir.constant(3 : i64) : i64
  omp.atomic.update %p : !llvm.ptr {
  ^bb0(%old: !llvm.struct<(i64, i64)>):
    %0 = llvm.insertvalue %two, %old[0] : !llvm.struct<(i64, i64)>
    %1 = llvm.insertvalue %three, %0[1] : !llvm.struct<(i64, i64)>
    omp.yield(%1 : !llvm.struct<(i64, i64)>)
  }
  llvm.return
}
