// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(test-vector-unrolling-patterns))' %s | mlir-opt '--pass-pipeline=builtin.module(convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The pattern reduces each slice of the vector and combines the results. It never uses the
// accumulator operand.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<i32>) {
    %c1_i32 = arith.constant 1 : i32
    %cst = arith.constant dense<0> : vector<4xi32>
    %0 = vector.reduction <add>, %cst, %c1_i32 : vector<4xi32> into i32
    memref.store %0, %arg0[] : memref<i32>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<i32> = dense<7>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<i32>
    func.call @main(%0) : (memref<i32>) -> ()
    %1 = memref.load %0[] : memref<i32>
    %2 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
