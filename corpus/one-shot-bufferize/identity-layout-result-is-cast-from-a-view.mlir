// scopefuzz-format: 1
// scopefuzz-pipeline: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a view whose type misstates its layout
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 194679
// scopefuzz-on-main: fails
// scopefuzz-title: A strided view that a function returns is cast to the identity layout
// scopefuzz-twin: with tensor.extract_slice
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map})' %s | mlir-opt '--pass-pipeline=builtin.module(convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// With identity-layout-map, the result must be copied to a contiguous buffer. The strided view is
// cast to the identity layout instead, so the caller reads the wrong element.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 5
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @corner(%arg0: tensor<3x3xi64>) -> tensor<?x?xi64> {
    %c2 = arith.constant 2 : index
    %extracted_slice = tensor.extract_slice %arg0[0, 0] [%c2, %c2] [1, 1] : tensor<3x3xi64> to tensor<?x?xi64>
    return %extracted_slice : tensor<?x?xi64>
  }
  func.func @main() -> i64 {
    %c1 = arith.constant 1 : index
    %cst = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi64>
    %0 = call @corner(%cst) : (tensor<3x3xi64>) -> tensor<?x?xi64>
    %1 = bufferization.alloc_tensor() copy(%0) : tensor<?x?xi64>
    %extracted = tensor.extract %1[%c1, %c1] : tensor<?x?xi64>
    return %extracted : i64
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = func.call @main() : () -> i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
