// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: verifier
// scopefuzz-symptom: atomic memory access' size must be byte-sized
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: 191317
// scopefuzz-on-main: fixed
// scopefuzz-title: An atomic capture that writes a struct gives an invalid atomic instruction
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The value that is written is a pair of floats, as a complex number is.

// CHECK: ModuleID
module {
  llvm.func @main(%arg0: !llvm.struct<(f32, f32)>, %arg1: !llvm.ptr, %arg2: !llvm.ptr) {
    omp.atomic.capture {
      omp.atomic.read %arg1 = %arg2 : !llvm.ptr, !llvm.ptr, !llvm.struct<(f32, f32)>
      omp.atomic.write %arg2 = %arg0 : !llvm.ptr, !llvm.struct<(f32, f32)>
    }
    llvm.return
  }
}
