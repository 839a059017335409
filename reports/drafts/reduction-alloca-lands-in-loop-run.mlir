// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-openmp)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts)' | env OMP_NUM_THREADS=1 timeout 60 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils,%libomp | FileCheck %s --match-full-lines

// The variable of the reduction is allocated just before omp.parallel, which is inside a loop. Each
// iteration takes more stack, and this loop overflows it.

// CHECK: 2000000
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %turns = arith.constant 2000000 : i64
  cf.br ^bb1(%zero : i64)
^bb1(%count: i64):
  %0 = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%count) -> i64 {
    scf.reduce(%one : i64) {
    ^bb0(%a: i64, %b: i64):
      %sum = arith.addi %a, %b : i64
      scf.reduce.return %sum : i64
    }
  }
  %1 = arith.cmpi slt, %0, %turns : i64
  cf.cond_br %1, ^bb1(%0 : i64), ^bb2
^bb2:
  return %0 : i64
}
llvm.func @printI64(i64)
llvm.func @printNewline()
func.func @test_main() {
  %result = func.call @main() : () -> i64
  llvm.call @printI64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
