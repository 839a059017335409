// RUN: mlir-opt '--pass-pipeline=builtin.module(fold-memref-alias-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The subview has the sizes [1, 2, 1], and its result's strides say that it drops the first
// dimension. The pass takes it to drop another, so the load of %subview[1, 0] becomes one outside
// of %arg0.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<2x2x1xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %subview = memref.subview %arg0[1, 0, 0] [1, 2, 1] [2, 1, 2] : memref<2x2x1xi32> to memref<2x1xi32, strided<[1, 2], offset: 2>>
    %0 = memref.load %subview[%c1, %c0] : memref<2x1xi32, strided<[1, 2], offset: 2>>
    %1 = vector.broadcast %0 : i32 to vector<1xi32>
    vector.transfer_write %1, %arg0[%c0, %c1, %c0] {in_bounds = [true]} : vector<1xi32>, memref<2x2x1xi32>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<2x2x1xi32> = dense<[[[7], [4]], [[7], [4]]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<2x2x1xi32>
    func.call @main(%0) : (memref<2x2x1xi32>) -> ()
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_0 = arith.constant 0 : index
    %1 = memref.load %0[%c0, %c1, %c0_0] : memref<2x2x1xi32>
    %2 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
