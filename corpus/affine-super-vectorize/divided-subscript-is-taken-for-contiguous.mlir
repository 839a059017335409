// scopefuzz-format: 1
// scopefuzz-pipeline: affine-super-vectorize{virtual-vector-size=4}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-on-main: fails
// scopefuzz-title: A subscript with ceildiv is taken for contiguous
// scopefuzz-upstream: 196973
// scopefuzz-upstream-note: an open fix, whose example has a product
// scopefuzz-twin: with affine division, affine.for
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(buffer), the output calls @observe(7) instead of @observe(4).

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 4
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<5xi32>) {
    %alloc = memref.alloc() : memref<5xi32>
    memref.copy %arg0, %alloc : memref<5xi32> to memref<5xi32>
    %alloc_0 = memref.alloc() : memref<5xi32>
    affine.for %arg1 = 0 to 5 {
      %1 = affine.load %alloc[%arg1 ceildiv 3] : memref<5xi32>
      affine.store %1, %alloc_0[%arg1] : memref<5xi32>
    }
    %c2 = arith.constant 2 : index
    %0 = memref.load %alloc_0[%c2] : memref<5xi32>
    call @observe(%0) : (i32) -> ()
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
  memref.global "private" @buffer0 : memref<5xi32> = dense<[7, 4, 7, 4, 1]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<5xi32>
    func.call @main(%0) : (memref<5xi32>) -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
