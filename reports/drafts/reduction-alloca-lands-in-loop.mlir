// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp)' %s | FileCheck %s

// The variable of the reduction is allocated just before omp.parallel, which is inside scf.while.
// Each iteration takes more stack, and a long loop overflows it.

// CHECK-LABEL: func {{.*}}@main(
// CHECK: {{bb[0-9]+|scf.while}}
// CHECK-NOT: llvm.alloca{{[ (]}}
// CHECK: {{alloca_scope|stacksave|^  [}]$}}
module {
  func.func @main(%arg0: index) {
    %c1_i32 = arith.constant 1 : i32
    %0 = llvm.mlir.constant(0 : i32) : i32
    %c0_i16 = arith.constant 0 : i16
    %c1 = arith.constant 1 : index
    %c1_i16 = arith.constant 1 : i16
    %c4_i32 = arith.constant 4 : i32
    %1:3 = scf.while (%arg1 = %0, %arg2 = %c4_i32, %arg3 = %c1_i32) : (i32, i32, i32) -> (i32, i32, i32) {
      %false = arith.constant false
      scf.condition(%false) %c1_i32, %c1_i32, %c1_i32 : i32, i32, i32
    } do {
    ^bb0(%arg1: i32, %arg2: i32, %arg3: i32):
      %2 = scf.parallel (%arg4, %arg5) = (%arg0, %arg0) to (%c1, %c1) step (%arg0, %arg0) init (%c0_i16) -> i16 {
        scf.reduce(%c1_i16 : i16) {
        ^bb0(%arg6: i16, %arg7: i16):
          %3 = arith.addi %arg6, %arg7 : i16
          scf.reduce.return %3 : i16
        }
      }
      scf.yield %c1_i32, %c1_i32, %c1_i32 : i32, i32, i32
    }
    return
  }
}
