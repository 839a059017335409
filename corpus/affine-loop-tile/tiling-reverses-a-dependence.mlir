// scopefuzz-format: 1
// scopefuzz-pipeline: affine-loop-tile{tile-sizes=2,3 separate}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: Tiling reverses a dependence
// scopefuzz-upstream: 191147
// scopefuzz-upstream-note: fix 192858 is open
// scopefuzz-twin: with affine step, affine.for
// scopefuzz-twin: with affine division, affine.for
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-loop-tile{tile-sizes=2,3 separate}))' %s | mlir-opt '--pass-pipeline=builtin.module(lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(buffer), byte 144 of argument 0 is 7 instead of 2.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 2
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<5x5xi64>) {
    affine.for %arg1 = 0 to 4 {
      affine.for %arg2 = 0 to 5 {
        %0 = affine.load %arg0[%arg2, %arg2] : memref<5x5xi64>
        affine.store %0, %arg0[%arg1, %arg2] : memref<5x5xi64>
        %1 = affine.load %arg0[3, 0] : memref<5x5xi64>
        affine.store %1, %arg0[%arg1 + 1, %arg2] : memref<5x5xi64>
      }
    }
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<5x5xi64> = dense<[[7, 4, 7, 4, 1], [3, 5, 4, 4, 7], [7, 3, 4, 3, 5], [2, 5, 2, 3, 2], [7, 1, 5, 7, 3]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<5x5xi64>
    func.call @main(%0) : (memref<5x5xi64>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %0 : memref<5x5xi64> -> index
    %1 = arith.index_castui %intptr : index to i64
    %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %3 = llvm.getelementptr %2[144] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 : !llvm.ptr -> i8
    %5 = llvm.zext %4 : i8 to i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %6 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
