// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The loop is given a fast buffer for what affine.load reads. The affine.vector_store is redirected
// to that buffer too, but the elements that it writes are never copied back.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: index, %arg1: memref<4xi64>) {
    %c3 = arith.constant 3 : index
    %0 = arith.andi %arg0, %c3 : index
    affine.for %arg2 = 0 to %0 {
      %cst = arith.constant dense<2> : vector<3xi64>
      affine.vector_store %cst, %arg1[1] : memref<4xi64>, vector<3xi64>
      %1 = affine.load %arg1[%arg2] : memref<4xi64>
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer1 : memref<4xi64> = dense<[1, 2, 2, 3]>
  llvm.func @test_main() {
    %c7 = arith.constant 7 : index
    %0 = memref.get_global @buffer1 : memref<4xi64>
    func.call @main(%c7, %0) : (index, memref<4xi64>) -> ()
    %c3 = arith.constant 3 : index
    %1 = memref.load %0[%c3] : memref<4xi64>
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
