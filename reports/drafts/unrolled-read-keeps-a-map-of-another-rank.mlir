// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-vector-transfer-unrolling-patterns))' %s | FileCheck %s

// The read has three dimensions, and the shape that it is unrolled to has two. The smaller reads
// keep the permutation map with three results.

// CHECK: @main
#map = affine_map<(d0, d1) -> (0, d0, d1)>
module {
  func.func @main(%arg0: index, %arg1: i64, %arg2: memref<4x4xi64>) {
    %0 = vector.transfer_read %arg2[%arg0, %arg0], %arg1 {in_bounds = [true, true, false], permutation_map = #map} : memref<4x4xi64>, vector<2x4x4xi64>
    %1 = vector.extract %0[1, 3, 3] : i64 from vector<2x4x4xi64>
    call @observe_i64_i64_i64(%1) : (i64) -> ()
    return
  }
  func.func private @observe_i64_i64_i64(i64)
}
