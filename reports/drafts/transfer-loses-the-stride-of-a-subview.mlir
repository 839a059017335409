// RUN: mlir-opt '--pass-pipeline=builtin.module(fold-memref-alias-ops)' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The subview has the elements [0, 0] and [2, 0] of its source. The transfer is folded into one of
// the source, which does not have that stride, and its second lane comes from another element.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 6
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: memref<4x4xi32>) {
    %c0 = arith.constant 0 : index
    %subview = memref.subview %arg1[0, 0] [2, 1] [2, 1] : memref<4x4xi32> to memref<2xi32, strided<[8]>>
    %0 = vector.transfer_read %subview[%c0], %arg0 {in_bounds = [true]} : memref<2xi32, strided<[8]>>, vector<2xi32>
    %1 = vector.extract %0[1] : i32 from vector<2xi32>
    call @observe(%1) : (i32) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe(%arg0: i32) {
    %0 = llvm.zext %arg0 : i32 to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  memref.global "private" @buffer1 : memref<4x4xi32> = dense<[[5, 2, 6, 2], [7, 7, 3, 4], [6, 5, 5, 2], [6, 5, 5, 3]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = memref.get_global @buffer1 : memref<4x4xi32>
    func.call @main(%0, %1) : (i32, memref<4x4xi32>) -> ()
    %2 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
