// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-index-to-spirv)' %s | FileCheck %s

// The conversion of arith has patterns of its own for i1, and that of index has none.

// CHECK: @main
module {
  func.func @main(%arg0: index) {
    %0 = index.casts %arg0 : index to i1
    return
  }
}
