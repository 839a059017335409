// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The inner loop runs min(1, %arg1 mod 2) times, so once or never. It is replaced by its body,
// which then also runs where %arg1 is even.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 3
// CHECK-NEXT: 4
// CHECK-NEXT: 3
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (1, d0 mod 2)>
module {
  func.func @main(%arg0: memref<4x4xi32>) {
    affine.for %arg1 = 1 to 5 {
      affine.for %arg2 = 0 to min #map(%arg1) {
        %cst = arith.constant dense<2> : vector<2xi32>
        affine.vector_store %cst, %arg0[%arg1 - 1, %arg2] : memref<4x4xi32>, vector<2xi32>
      }
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<4x4xi32> = dense<[[7, 4, 7, 4], [1, 3, 5, 4], [4, 7, 7, 3], [4, 3, 5, 2]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<4x4xi32>
    func.call @main(%0) : (memref<4x4xi32>) -> ()
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %1 = memref.load %0[%c1, %c0] : memref<4x4xi32>
    %c1_0 = arith.constant 1 : index
    %c1_1 = arith.constant 1 : index
    %2 = memref.load %0[%c1_0, %c1_1] : memref<4x4xi32>
    %c3 = arith.constant 3 : index
    %c0_2 = arith.constant 0 : index
    %3 = memref.load %0[%c3, %c0_2] : memref<4x4xi32>
    %c3_3 = arith.constant 3 : index
    %c1_4 = arith.constant 1 : index
    %4 = memref.load %0[%c3_3, %c1_4] : memref<4x4xi32>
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
