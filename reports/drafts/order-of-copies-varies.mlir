// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s > %t.2
// RUN: diff %t.1 %t.2

// The failure may come and go, so the test repeats. The block uses two buffers. The copies for them
// come in an order that differs from one run of the pass to the next, so builds are not
// reproducible.

module {
  func.func @main(%arg0: memref<4x4xi64>, %arg1: memref<1x1xi64>, %arg2: i64) {
    %c0 = arith.constant 0 : index
    %0 = affine.load %arg0[3, 3] : memref<4x4xi64>
    affine.store %arg2, %arg1[%c0, %c0] : memref<1x1xi64>
    return
  }
}
