// scopefuzz-format: 1
// scopefuzz-pipeline: test-loop-unrolling{unroll-factor=2}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a loop's step is not positive
// scopefuzz-fails-on: 19 22
// scopefuzz-other-on: 17 20 21
// scopefuzz-upstream: none
// scopefuzz-title: The step of a loop with dynamic bounds overflows when it is unrolled
// scopefuzz-upstream-note: 189001 fixed it for constant bounds
// XFAIL: mlir-19, mlir-22
// UNSUPPORTED: mlir-17, mlir-20, mlir-21

// RUN: mlir-opt '--pass-pipeline=builtin.module(test-loop-unrolling{unroll-factor=2})' %s | mlir-opt '--pass-pipeline=builtin.module(inline,canonicalize)' | FileCheck %s

// The new step is the old one times the factor, with no check. Here that product wraps to a
// negative number, which is no valid step.

// CHECK-LABEL: @main
// CHECK: call @observe
module {
  func.func private @observe(index)
  func.func private @loop(%arg0: index, %arg1: index, %arg2: index) {
    scf.for %arg3 = %arg0 to %arg1 step %arg2 {
      func.call @observe(%arg3) : (index) -> ()
    }
    return
  }
  func.func @main() {
    %lower = arith.constant -9223372036854775807 : index
    %upper = arith.constant -4 : index
    %step = arith.constant 4611686018427387904 : index
    call @loop(%lower, %upper, %step) : (index, index, index) -> ()
    return
  }
}
