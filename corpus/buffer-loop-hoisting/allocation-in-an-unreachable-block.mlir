// scopefuzz-format: 1
// scopefuzz-pipeline: buffer-loop-hoisting
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::bufferization::hoistBuffersFromLoops
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 108364
// scopefuzz-on-main: fixed
// scopefuzz-title: An allocation in an unreachable block
// scopefuzz-upstream-note: fix 184094 merged
// scopefuzz-twin: crash in llvm::DominatorTreeBase::findNearestCommonDominator, called from mlir::bufferization::findCommonDominator, with unreachable block
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(buffer-loop-hoisting))' %s | FileCheck %s

// The compiler crashes in mlir::bufferization::hoistBuffersFromLoops.

// CHECK: @main
module {
  func.func @main() {
    return
  ^bb1:
    %alloc = memref.alloc() : memref<5xi32>
    return
  }
}
