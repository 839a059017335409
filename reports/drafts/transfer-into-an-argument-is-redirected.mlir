// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-pipeline-data-transfer))' %s | FileCheck %s

// The destination of the DMA is an argument, which the caller can read. It is replaced by a new
// double buffer, and is never written.

// CHECK: affine.dma_start %arg0[{{.*}}], %arg1[
module {
  func.func @dynamic_shape_dma_buffer(%arg0: memref<512x32xf32>, %arg1: memref<?x?xf32, 2>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<1xi32>
    affine.for %arg2 = 0 to 16 {
      affine.dma_start %arg0[%c0, %c0], %arg1[%c0, %c0], %alloc[%c0], %c1 : memref<512x32xf32>, memref<?x?xf32, 2>, memref<1xi32>
      affine.dma_wait %alloc[%c0], %c1 : memref<1xi32>
    }
    return
  }
}
