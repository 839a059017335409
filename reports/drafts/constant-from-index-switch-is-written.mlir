// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize)' %s | mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The tensor that scf.index_switch yields is a constant, which lies in read-only memory. The
// insertion needs a copy, but is bufferized in place.

// CHECK: 7
func.func @main(%arg0: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %selector = arith.index_cast %arg0 : i64 to index
  %chosen = scf.index_switch %selector -> tensor<2xi64>
  case 0 {
    %0 = arith.constant dense<[1, 2]> : tensor<2xi64>
    scf.yield %0 : tensor<2xi64>
  }
  default {
    %0 = arith.constant dense<[3, 4]> : tensor<2xi64>
    scf.yield %0 : tensor<2xi64>
  }
  %1 = tensor.insert %arg0 into %chosen[%c0] : tensor<2xi64>
  %2 = tensor.extract %1[%c0] : tensor<2xi64>
  return %2 : i64
}
llvm.func @printU64(i64)
llvm.func @printNewline()
func.func @test_main() {
  %argument = arith.constant 7 : i64
  %result = func.call @main(%argument) : (i64) -> i64
  llvm.call @printU64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
