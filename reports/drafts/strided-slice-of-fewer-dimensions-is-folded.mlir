// RUN: mlir-opt '--pass-pipeline=builtin.module(bufferization-lower-deallocations)' %s | FileCheck %s

// The extraction takes whole rows, and the insertion writes only one column. The fold looks only at
// the dimensions that the extraction lists, and extracts from the inserted vector.

// CHECK: @main
module {
  func.func @main(%arg0: vector<2x1xi32>) {
    %cst = arith.constant dense<0> : vector<3x4xi32>
    %0 = vector.insert_strided_slice %arg0, %cst {offsets = [0, 1], strides = [1, 1]} : vector<2x1xi32> into vector<3x4xi32>
    %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [1], strides = [1]} : vector<3x4xi32> to vector<1x4xi32>
    return
  }
}
