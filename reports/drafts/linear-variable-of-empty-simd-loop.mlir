// RUN: timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp %s | FileCheck %s --match-full-lines

// The loop has no iterations, so the linear variable must keep its value, 1. The private copy,
// which only an iteration writes, is stored back to it all the same.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  llvm.func @main(%arg0: i64, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i16) : i16
    omp.simd linear(%arg1 : !llvm.ptr = %0 : i16) {
      omp.loop_nest (%arg2) : i64 = (%arg0) to (%arg0) step (%arg0) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    llvm.return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @buffer1(dense<"0x01000000020000000200000003000000060000000200000004000000010000000600000001000000010000000300000005000000030000000700000001000000050000000600000004000000030000000500000001000000050000000700000007000000020000000500000001000000040000000600000007000000070000000200000007000000030000000200000004000000010000000300000001000000010000000500000001000000060000000200000004000000010000000400000001000000010000000500000003000000020000000200000004000000030000000600000004000000020000000500000007000000070000000600000003000000"> : tensor<256xi8>) {addr_space = 0 : i32, alignment = 16 : i64} : !llvm.array<256 x i8>
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = llvm.mlir.addressof @buffer1 : !llvm.ptr
    llvm.call @main(%0, %1) : (i64, !llvm.ptr) -> ()
    %2 = llvm.getelementptr %1[0] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load %2 : !llvm.ptr -> i8
    %4 = llvm.zext %3 : i8 to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %5 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%5) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
