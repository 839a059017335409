// scopefuzz-format: 1
// scopefuzz-pipeline: affine-pipeline-data-transfer
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: ownership
// scopefuzz-symptom: a leak
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A double buffer that cannot be used is left allocated
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt --allow-unregistered-dialect '--pass-pipeline=builtin.module(func.func(affine-pipeline-data-transfer))' %s | FileCheck %s

// The buffer has a use that cannot be redirected, so the pass gives up on the loop. It has already
// allocated the double buffer, and neither erases nor frees it.

// CHECK: module {
// CHECK-NEXT: func.func @escaping_use(%arg0: memref<512x32xf32>) {
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %alloc = memref.alloc() : memref<32x32xf32, 2>
// CHECK-NEXT: %alloc_0 = memref.alloc() : memref<1xi32>
// CHECK-NEXT: affine.for %arg1 = 0 to 16 {
// CHECK-NEXT: affine.dma_start %arg0[%c0, %c0], %alloc[%c0, %c0], %alloc_0[%c0], %c0 : memref<512x32xf32>, memref<32x32xf32, 2>, memref<1xi32>
// CHECK-NEXT: affine.dma_wait %alloc_0[%c0], %c0 : memref<1xi32>
// CHECK-NEXT: "foo"(%alloc) : (memref<32x32xf32, 2>) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %alloc_0 : memref<1xi32>
// CHECK-NEXT: memref.dealloc %alloc : memref<32x32xf32, 2>
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
module {
  func.func @escaping_use(%arg0: memref<512x32xf32>) {
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<32x32xf32, 2>
    %alloc_0 = memref.alloc() : memref<1xi32>
    affine.for %arg1 = 0 to 16 {
      affine.dma_start %arg0[%c0, %c0], %alloc[%c0, %c0], %alloc_0[%c0], %c0 : memref<512x32xf32>, memref<32x32xf32, 2>, memref<1xi32>
      affine.dma_wait %alloc_0[%c0], %c0 : memref<1xi32>
      "foo"(%alloc) : (memref<32x32xf32, 2>) -> ()
    }
    memref.dealloc %alloc_0 : memref<1xi32>
    memref.dealloc %alloc : memref<32x32xf32, 2>
    return
  }
}
