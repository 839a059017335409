// RUN: mlir-opt '--pass-pipeline=builtin.module(affine-loop-fusion)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The first nest fills all of %arg0, which the caller can read. The second reads only the diagonal.
// After fusion the first nest is gone, and only the diagonal is written.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 2
// CHECK-NEXT: 2
// CHECK-NEXT: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<3x3xi32>) {
    %c2_i32 = arith.constant 2 : i32
    affine.for %arg1 = 0 to 3 {
      affine.for %arg2 = 0 to 3 {
        affine.store %c2_i32, %arg0[%arg1, %arg2] : memref<3x3xi32>
      }
    }
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %arg0[%arg1, %arg1] : memref<3x3xi32>
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<3x3xi32> = dense<[[7, 4, 7], [4, 1, 3], [5, 4, 4]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<3x3xi32>
    func.call @main(%0) : (memref<3x3xi32>) -> ()
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %1 = memref.load %0[%c0, %c1] : memref<3x3xi32>
    %c0_0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %2 = memref.load %0[%c0_0, %c2] : memref<3x3xi32>
    %c1_1 = arith.constant 1 : index
    %c0_2 = arith.constant 0 : index
    %3 = memref.load %0[%c1_1, %c0_2] : memref<3x3xi32>
    %c1_3 = arith.constant 1 : index
    %c2_4 = arith.constant 2 : index
    %4 = memref.load %0[%c1_3, %c2_4] : memref<3x3xi32>
    %5 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %6 = llvm.zext %2 : i32 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %7 = llvm.zext %3 : i32 to i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %8 = llvm.zext %4 : i32 to i64
    llvm.call @printU64(%8) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %9 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%9) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
