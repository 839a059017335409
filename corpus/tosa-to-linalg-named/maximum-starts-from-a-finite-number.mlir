// scopefuzz-format: 1
// scopefuzz-pipeline: tosa-to-linalg-named
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 222140
// scopefuzz-on-main: fails
// scopefuzz-title: A maximum or minimum of floats starts from the largest finite number
// scopefuzz-upstream-note: open; it names only the reductions
// scopefuzz-twin: tosa-to-linalg: with tosa.reduce_min
// scopefuzz-twin: tosa-to-linalg: with tosa.reduce_max
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named))' %s | mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named),func.func(tosa-to-linalg),tosa-to-arith,tosa-to-tensor,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The maximum of a window of -inf is -inf, as in the reference model. The lowering starts from
// -3.4e38, and gives that.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 4286578688
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main() -> tensor<1x1x1x1xf32> {
    %cst = arith.constant dense<0xFF800000> : tensor<1x2x2x1xf32>
    %0 = tosa.max_pool2d %cst {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x2x2x1xf32>) -> tensor<1x1x1x1xf32>
    return %0 : tensor<1x1x1x1xf32>
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %0 = func.call @main() : () -> tensor<1x1x1x1xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<1x1x1x1xf32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %0, %c1 : tensor<1x1x1x1xf32>
    %2 = arith.index_castui %dim_0 : index to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %0, %c2 : tensor<1x1x1x1xf32>
    %3 = arith.index_castui %dim_1 : index to i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %0, %c3 : tensor<1x1x1x1xf32>
    %4 = arith.index_castui %dim_2 : index to i64
    llvm.call @printU64(%4) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c0_3 = arith.constant 0 : index
    %c0_4 = arith.constant 0 : index
    %c0_5 = arith.constant 0 : index
    %c0_6 = arith.constant 0 : index
    %extracted = tensor.extract %0[%c0_3, %c0_4, %c0_5, %c0_6] : tensor<1x1x1x1xf32>
    %5 = llvm.bitcast %extracted : f32 to i32
    %6 = llvm.zext %5 : i32 to i64
    llvm.call @printU64(%6) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %7 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%7) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
