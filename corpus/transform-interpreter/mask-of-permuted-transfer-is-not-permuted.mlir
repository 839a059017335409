// scopefuzz-format: 1
// scopefuzz-pipeline: transform-interpreter
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: 144889
// scopefuzz-on-main: fails
// scopefuzz-title: The mask of a permuted transfer is indexed in the order of the vector
// scopefuzz-upstream-note: open; it covers only the unrolled path
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(transform-interpreter)' %s | mlir-opt '--pass-pipeline=builtin.module(test-transform-dialect-erase-schedule,func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-vector-to-scf,lower-affine,convert-vector-to-llvm,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-ub-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// The mask of a transfer is in the order of the memory's dimensions. Lane [0, 1] comes from element
// [1, 0], which is masked off, so it must be the padding. The loops index the mask by the lane.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 42
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
#map = affine_map<(d0, d1) -> (d1, d0)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: memref<2x2xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %c42_i32 = arith.constant 42 : i32
    %cst = arith.constant dense<[[true, true], [false, true]]> : vector<2x2xi1>
    %0 = vector.transfer_read %arg0[%c0, %c0], %c42_i32, %cst {in_bounds = [true, true], permutation_map = #map} : memref<2x2xi32>, vector<2x2xi32>
    %1 = vector.extract %0[0, 1] : i32 from vector<2x2xi32>
    return %1 : i32
  }
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.transfer_to_scf
    } : !transform.any_op
    transform.yield 
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  memref.global "private" @buffer0 : memref<2x2xi32> = dense<[[7, 4], [7, 4]]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<2x2xi32>
    %1 = func.call @main(%0) : (memref<2x2xi32>) -> i32
    %2 = llvm.zext %1 : i32 to i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
