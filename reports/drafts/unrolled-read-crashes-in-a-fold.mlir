// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-scf{full-unroll})' %s | FileCheck %s

// The read has one user, a vector.insert that takes it as its destination. The pattern takes that
// user for one that it has made itself, which would insert the read as its source.

// CHECK: @main
module {
  func.func @main(%arg0: i64, %arg1: memref<4x4xi64>) {
    %c0 = arith.constant 0 : index
    %0 = vector.transfer_read %arg1[%c0, %c0], %arg0 {in_bounds = [false, true]} : memref<4x4xi64>, vector<4x4xi64>
    %cst = arith.constant dense<0> : vector<4xi64>
    %1 = vector.insert %cst, %0 [2] : vector<4xi64> into vector<4x4xi64>
    %2 = vector.shape_cast %1 : vector<4x4xi64> to vector<4x4x1xi64>
    %cst_0 = arith.constant dense<0> : vector<1xi64>
    %3 = vector.insert_strided_slice %cst_0, %2 {offsets = [0, 0, 0], strides = [1]} : vector<1xi64> into vector<4x4x1xi64>
    %4 = vector.extract %3[1, 0, 0] : i64 from vector<4x4x1xi64>
    call @observe_i64_i64_i64(%4) : (i64) -> ()
    return
  }
  func.func private @observe_i64_i64_i64(i64)
}
