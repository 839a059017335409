// scopefuzz-format: 1
// scopefuzz-pipeline: promote-buffers-to-stack
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: ownership
// scopefuzz-symptom: free of memory that is not from the heap
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A buffer that is freed through its base buffer is moved to the stack
// scopefuzz-upstream-note: fixed only in the newer iree-opt
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(promote-buffers-to-stack))' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @f0(), free of memory that is not from the heap at 'memref.dealloc' in @f0.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @f0() {
    %alloc = memref.alloc() : memref<i32>
    %base_buffer, %offset = memref.extract_strided_metadata %alloc : memref<i32> -> memref<i32>, index
    memref.dealloc %base_buffer : memref<i32>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    func.call @f0() : () -> ()
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
