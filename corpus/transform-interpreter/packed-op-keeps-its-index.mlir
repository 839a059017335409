// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 220505
// scopefuzz-on-main: fails
// scopefuzz-title: A packed op's linalg.index counts tiles, and no longer elements
// scopefuzz-upstream-note: open; fix 221430
// scopefuzz-twin: with linalg.index, structured op, transform.structured.pack
// scopefuzz-twin: with linalg.index, structured op, transform.structured.split_reduction
// scopefuzz-twin: with linalg.index, structured op, transform.structured.tile_reduction_using_for
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops buffer-alignment=0},convert-linalg-to-loops,convert-bufferization-to-memref,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// Packing splits the loop into one over tiles and one within a tile. linalg.index still reads the
// first, so the result is [0, 0, 1, 1], and not [0, 1, 2, 3].

// CHECK-NOT: {{[0-9]+}}
// CHECK: 4
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0) -> (d0)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<4xi32>) -> tensor<4xi32> {
    %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<4xi32>) {
    ^bb0(%out: i32):
      %1 = linalg.index 0 : index
      %2 = arith.index_cast %1 : index to i32
      linalg.yield %2 : i32
    } -> tensor<4xi32>
    return %0 : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.generic"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.pack %0 packed_sizes = [2] : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["linalg.pack"]} in %arg0 : (!transform.any_op) -> !transform.op<"linalg.pack">
    %pad_op, %expand_shape_op, %transpose_op = transform.structured.lower_pack %2 : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %3 = transform.structured.match ops{["linalg.unpack"]} in %arg0 : (!transform.any_op) -> !transform.op<"linalg.unpack">
    %empty_op, %transpose_op_0, %collapse_shape_op, %extract_slice_op = transform.structured.lower_unpack %3 : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.func @test_main() {
    %cst = arith.constant dense<[7, 4, 7, 4]> : tensor<4xi32>
    %0 = func.call @main(%cst) : (tensor<4xi32>) -> tensor<4xi32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %0, %c0 : tensor<4xi32>
    %1 = arith.index_castui %dim : index to i64
    llvm.call @printU64(%1) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %c1 = arith.constant 1 : index
    %extracted = tensor.extract %0[%c1] : tensor<4xi32>
    %2 = llvm.zext %extracted : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
