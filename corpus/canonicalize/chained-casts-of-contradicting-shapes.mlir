// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::TensorType::hasRank, called from mlir::PatternApplicator::matchAndRewrite
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: 113551
// scopefuzz-on-main: fixed
// scopefuzz-title: Two chained tensor casts whose shapes contradict each other
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// Folding gives a chain of casts whose static sizes contradict each other. Their shapes have no
// join, and the pattern uses the null type.

// CHECK: @main
#map = affine_map<(d0) -> (4, 3)>
module attributes {transform.with_named_sequence} {
  func.func @main(%arg0: tensor<1x1x1x2x1x?xi32>, %arg1: tensor<1x1x1x?x1x?xi32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0 = affine.min #map(%c1)
    %1 = scf.forall (%arg2) in (%0) shared_outs(%arg3 = %arg0) -> (tensor<1x1x1x2x1x?xi32>) {
      %extracted_slice = tensor.extract_slice %arg1[0, 0, 0, 0, 0, %arg2] [1, 1, 1, %c0, 1, 1] [1, 1, 1, 1, 1, 1] : tensor<1x1x1x?x1x?xi32> to tensor<1x1x1x?x1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %extracted_slice into %arg3[0, 0, 0, 0, 0, %arg2] [1, 1, 1, %c0, 1, 1] [1, 1, 1, 1, 1, 1] : tensor<1x1x1x?x1xi32> into tensor<1x1x1x2x1x?xi32>
      }
    }
    %cast = tensor.cast %1 : tensor<1x1x1x2x1x?xi32> to tensor<1x1x1x?x1x?xi32>
    return
  }
}
