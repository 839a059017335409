// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The failure: for @main(7, buffer), interpreted, byte 0 of argument 1 is 1 instead of 7

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 4
// CHECK-NEXT: 7
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: i32, %arg1: memref<4x4xi32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    scf.for %arg2 = %c0 to %c1 step %c1 {
      memref.store %arg0, %arg1[%arg2, %c0] : memref<4x4xi32>
    }
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg1 : memref<4x4xi32> -> memref<i32>, index, index, index, index, index
    call @observe_i32_i32_index(%strides#0) : (index) -> ()
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @observe_i32_i32_index(%arg0: index) {
    %0 = arith.index_castui %arg0 : index to i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    return
  }
  memref.global "private" @buffer1 : memref<4x4xi32> = dense<[[1, 2, 2, 3], [6, 2, 4, 1], [6, 1, 1, 3], [5, 3, 7, 1]]>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %1 = memref.get_global @buffer1 : memref<4x4xi32>
    func.call @main(%0, %1) : (i32, memref<4x4xi32>) -> ()
    %intptr = memref.extract_aligned_pointer_as_index %1 : memref<4x4xi32> -> index
    %2 = arith.index_castui %intptr : index to i64
    %3 = llvm.inttoptr %2 : i64 to !llvm.ptr
    %4 = llvm.getelementptr %3[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 : !llvm.ptr -> i8
    %6 = llvm.zext %5 : i8 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %7 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
