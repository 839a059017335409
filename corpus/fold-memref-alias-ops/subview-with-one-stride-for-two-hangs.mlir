// scopefuzz-format: 1
// scopefuzz-pipeline: fold-memref-alias-ops
// scopefuzz-kind: hang
// scopefuzz-oracle: hang
// scopefuzz-symptom: does not finish
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-on-main: fixed
// scopefuzz-title: The dropped dimensions of a strided subview are sought without end
// scopefuzz-twin: expand-strided-metadata: with view
// scopefuzz-twin: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, with memref.subview
// scopefuzz-twin: expand-strided-metadata: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, with memref.subview
// scopefuzz-twin: affine-fold-memref-alias-ops: with view
// scopefuzz-twin: affine-fold-memref-alias-ops: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, with memref.subview
// scopefuzz-twin: canonicalize: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::memref::DimOp::fold, with memref.subview
// scopefuzz-twin: canonicalize: with view
// scopefuzz-twin: transform-interpreter: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, with memref.subview
// scopefuzz-twin: transform-interpreter: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, by the pattern SubviewFolder
// scopefuzz-twin: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, by the pattern StoreOpOfSubViewOpFolder<StoreOp>
// scopefuzz-twin: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, by the pattern LoadOpOfSubViewOpFolder<LoadOp>
// scopefuzz-twin: expand-strided-metadata: LLVM ERROR: out of memory in mlir::memref::SubViewOp::getDroppedDims, called from mlir::PatternApplicator::matchAndRewrite, by the pattern ExtractStridedMetadataOpSubviewFolder
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19

// RUN: timeout 10 mlir-opt '--pass-pipeline=builtin.module(fold-memref-alias-ops)' %s | FileCheck %s

// The compiler does not finish.

// CHECK: @main
module {
  func.func @main(%arg0: memref<?x1xi32, strided<[4, 2]>>) {
    %c0 = arith.constant 0 : index
    %subview = memref.subview %arg0[%c0, 0] [1, 1] [2, 2] : memref<?x1xi32, strided<[4, 2]>> to memref<1xi32, strided<[8], offset: ?>>
    %0 = memref.load %subview[%c0] : memref<1xi32, strided<[8], offset: ?>>
    call @observe(%0) : (i32) -> ()
    return
  }
  func.func private @observe(i32)
}
