// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-llvm)' %s | FileCheck %s

// This must give valid IR. The failure: 'vector.mask' op expects only one operation to mask

// CHECK: @main
module {
  func.func @main(%arg0: index, %arg1: memref<4xi32>) {
    %cst = arith.constant dense<0> : vector<4xi32>
    %cst_0 = arith.constant dense<false> : vector<4xi1>
    vector.mask %cst_0 { vector.transfer_write %cst, %arg1[%arg0] : vector<4xi32>, memref<4xi32> } : vector<4xi1>
    return
  }
}
