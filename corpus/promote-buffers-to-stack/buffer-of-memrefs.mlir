// scopefuzz-format: 1
// scopefuzz-pipeline: promote-buffers-to-stack
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: LLVM ERROR: neither the scoping op nor the type class provide data layout information for _ in mlir::DataLayout::getTypeSizeInBits
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 60092
// scopefuzz-on-main: fixed
// scopefuzz-title: A buffer whose elements are memrefs
// scopefuzz-upstream-note: fix 186426 merged
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(promote-buffers-to-stack))' %s | FileCheck %s

// The compiler crashes: LLVM ERROR: neither the scoping op nor the type class provide data layout
// information for memref<8xi64> in mlir::DataLayout::getTypeSizeInBits.

// CHECK: @main
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<memref<8xi64>>
    return
  }
}
