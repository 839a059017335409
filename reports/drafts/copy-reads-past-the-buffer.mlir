// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,generate-runtime-verification,finalize-memref-to-llvm,convert-scf-to-cf,convert-index-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void

// The input reads elements 1 to 4 of five. The copy goes on to 5, which fails a check of bounds.

#bound = affine_map<()[s0] -> (5, s0)>
#set = affine_set<(d0) : (3 - d0 >= 0)>
module {
  func.func @main(%arg0: memref<5xi64>, %arg1: index) {
    affine.for %arg2 = 0 to min #bound()[%arg1] {
      affine.if #set(%arg2) {
        %0 = affine.load %arg0[%arg2 + 1] : memref<5xi64>
      }
    }
    return
  }
  func.func @test_main() {
    %c5 = arith.constant 5 : index
    %alloca = memref.alloca() : memref<5xi64>
    call @main(%alloca, %c5) : (memref<5xi64>, index) -> ()
    return
  }
}
