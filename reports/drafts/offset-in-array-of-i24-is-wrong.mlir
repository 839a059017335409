// RUN: mlir-opt '--pass-pipeline=builtin.module(sroa)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// Each i24 of an array takes 4 bytes. The pass computes the offset of element 1 as 3, so the second
// store misses the element that the load reads.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 5
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  llvm.func @main(%arg0: i64) -> i32 {
    %0 = llvm.mlir.constant(5 : i24) : i24
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.mlir.constant(0 : i24) : i24
    %3 = llvm.alloca %1 x !llvm.array<1 x array<4 x i24>> : (i64) -> !llvm.ptr
    %4 = llvm.getelementptr %3[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<1 x array<4 x i24>>
    %5 = llvm.getelementptr %4[1] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.store %2, %5 : i24, !llvm.ptr
    %6 = llvm.getelementptr %3[0, 0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<1 x array<4 x i24>>
    llvm.store %0, %6 : i24, !llvm.ptr
    %7 = llvm.load %5 : !llvm.ptr -> i24
    %8 = llvm.zext %7 : i24 to i32
    llvm.return %8 : i32
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = llvm.mlir.constant(7 : i64) : i64
    %1 = llvm.call @main(%0) : (i64) -> i32
    %2 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
