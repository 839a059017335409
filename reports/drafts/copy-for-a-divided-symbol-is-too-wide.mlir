// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,generate-runtime-verification,finalize-memref-to-llvm,convert-scf-to-cf,convert-index-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void

// The load reads element 0. The range to copy is widened when the division is projected out, and
// starts at -2, which fails a check of bounds.

module {
  func.func @main(%arg0: memref<4x4xi32>) {
    %c0 = arith.constant 0 : index
    %0 = arith.addi %c0, %c0 : index
    %1 = affine.load %arg0[1, (symbol(%0) floordiv 4) * 3] : memref<4x4xi32>
    return
  }
  func.func @test_main() {
    %alloca = memref.alloca() : memref<4x4xi32>
    call @main(%alloca) : (memref<4x4xi32>) -> ()
    return
  }
}
