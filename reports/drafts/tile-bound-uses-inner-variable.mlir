// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-tile))' %s | FileCheck %s

// The bound of the inner loop has the outer loop's variable as an operand. Its tile loop gets the
// same operand, but stands outside the loop that now defines it.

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
