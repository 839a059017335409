// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-emulate-narrow-int))' %s | FileCheck %s

// The six lanes of i4 start at the second half of a byte, and so lie in four bytes. The emulation
// loads three from the start of that byte, and each lane is one too early.

// CHECK: @main
// CHECK-NOT: vector.load {{.*}} vector<3xi8>
module {
  func.func @main(%arg0: vector<4xi4>) {
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<1x8xi4>
    %c4 = arith.constant 4 : index
    vector.store %arg0, %alloc[%c0, %c4] : memref<1x8xi4>, vector<4xi4>
    %c1 = arith.constant 1 : index
    %0 = vector.load %alloc[%c0, %c1] : memref<1x8xi4>, vector<6xi4>
    %1 = arith.extui %0 : vector<6xi4> to vector<6xi32>
    %2 = vector.extract %1[5] : i32 from vector<6xi32>
    call @observe(%2) : (i32) -> ()
    return
  }
  func.func private @observe(i32)
}
