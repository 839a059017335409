// scopefuzz-format: 1
// scopefuzz-pipeline: tosa-reduce-transposes
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::DenseElementsAttr::IntElementIterator::operator*, called from mlir::AsmPrinter::Impl::printDenseIntOrFPElementsAttr
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 21
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: 203810
// scopefuzz-on-main: fixed
// scopefuzz-title: A transposed constant of i1
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20

// RUN: mlir-opt '--pass-pipeline=builtin.module(func.func(tosa-reduce-transposes))' %s | FileCheck %s

// The transposed constant is made from raw bytes, which is not how elements of i1 are stored.

// CHECK: @main
module {
  func.func @main() -> tensor<1x1x2xi1> {
    %0 = "tosa.const"() <{values = dense<[[[true], [false]]]> : tensor<1x2x1xi1>}> : () -> tensor<1x2x1xi1>
    %1 = tosa.transpose %0 {perms = array<i32: 0, 2, 1>} : (tensor<1x2x1xi1>) -> tensor<1x1x2xi1>
    return %1 : tensor<1x1x2xi1>
  }
}
