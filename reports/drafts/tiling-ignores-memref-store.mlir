// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-tile{tile-size=2}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// Each iteration copies an element to the next row and the column before, a dependence of (1, -1)
// that forbids tiling. The check of dependences looks only at affine accesses, and so misses the
// memref.store.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4
// CHECK-NEXT: 4
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<4x4xi64>) {
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    affine.for %arg1 = 0 to 3 {
      affine.for %arg2 = -2 to 1 {
        %0 = affine.load %arg0[%arg1, %arg2 + 3] : memref<4x4xi64>
        %1 = arith.addi %arg1, %c1 : index
        %2 = arith.addi %arg2, %c2 : index
        memref.store %0, %arg0[%1, %2] : memref<4x4xi64>
      }
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<4x4xi64> = dense<[[7, 4, 7, 4], [1, 3, 5, 4], [4, 7, 7, 3], [4, 3, 5, 2]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<4x4xi64>
    func.call @main(%0) : (memref<4x4xi64>) -> ()
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %1 = memref.load %0[%c2, %c1] : memref<4x4xi64>
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %2 = memref.load %0[%c3, %c0] : memref<4x4xi64>
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
