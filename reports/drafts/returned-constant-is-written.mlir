// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0})' %s | mlir-opt '--pass-pipeline=builtin.module(expand-strided-metadata,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The tensor that @table returns is a constant, which lies in read-only memory. The insertion needs
// a copy, but is bufferized in place.

// CHECK: 7
func.func private @table() -> tensor<3xi64> {
  %cst = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  return %cst : tensor<3xi64>
}
func.func @main(%arg0: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %0 = call @table() : () -> tensor<3xi64>
  %1 = tensor.insert %arg0 into %0[%c0] : tensor<3xi64>
  %2 = tensor.extract %1[%c0] : tensor<3xi64>
  return %2 : i64
}
llvm.func @printI64(i64)
llvm.func @printNewline()
func.func @test_main() {
  %seven = arith.constant 7 : i64
  %result = func.call @main(%seven) : (i64) -> i64
  llvm.call @printI64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
