// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-tile))' %s | FileCheck %s

// This must give valid IR. The failure: operand #0 of 'affine.for' in 'affine.for' in @main is an
// argument of 'affine.for' in 'affine.for' in 'affine.for' in @main, which is not visible there

// CHECK: @main
#map = affine_map<()[s0] -> (1, 1)>
#map1 = affine_map<(d0) -> (4)>
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    affine.for %arg0 = 1 to min #map()[%c0] {
      affine.for %arg1 = 0 to #map1(%arg0) {
      }
    }
    return
  }
}
