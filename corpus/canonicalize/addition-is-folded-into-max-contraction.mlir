// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-on-main: fails
// scopefuzz-title: An addition is folded into a contraction whose kind is not add
// scopefuzz-upstream: none
// scopefuzz-twin: by the pattern CanonicalizeContractAdd<AddFOp>
// scopefuzz-twin: with addition, vector.contract
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | FileCheck %s

// The maximum of the products, plus the addend, is not their maximum with the addend. The addition
// must stay.

// CHECK-LABEL: @main
// CHECK: arith.addi
func.func @main(%arg0: i64, %arg1: i64) -> i64 {
  %zero = arith.constant dense<0> : vector<1xi64>
  %rhs = arith.constant dense<[[7], [10]]> : vector<2x1xi64>
  %lhs = vector.broadcast %arg0 : i64 to vector<2xi64>
  %addend = vector.broadcast %arg1 : i64 to vector<1xi64>
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxui>} %lhs, %rhs, %zero : vector<2xi64>, vector<2x1xi64> into vector<1xi64>
  %1 = arith.addi %0, %addend : vector<1xi64>
  %2 = vector.extract %1[0] : i64 from vector<1xi64>
  return %2 : i64
}
