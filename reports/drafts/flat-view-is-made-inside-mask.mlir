// RUN: mlir-opt '--pass-pipeline=builtin.module(flatten-memref)' %s | FileCheck %s

// This must give valid IR. The failure: 'vector.mask' op expects only one operation to mask

// CHECK: @main
module {
  func.func @main(%arg0: vector<4xi1>, %arg1: vector<4xi64>, %arg2: index, %arg3: memref<5x5xi64>) {
    %c0 = arith.constant 0 : index
    vector.mask %arg0 { vector.transfer_write %arg1, %arg3[%c0, %arg2] {in_bounds = [true]} : vector<4xi64>, memref<5x5xi64> } : vector<4xi1>
    return
  }
}
