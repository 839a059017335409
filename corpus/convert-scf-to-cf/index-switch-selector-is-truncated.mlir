// scopefuzz-format: 1
// scopefuzz-pipeline: convert-scf-to-cf
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: 111589
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-cf)' %s > %t
// RUN: not FileCheck %s --check-prefix=WRONG < %t

// The output must not be the one below, where, for @main(4611686018427387904), interpreted, it also
// calls @ask_i64_i64()

// WRONG: module {
// WRONG: func.func private @ask_i64_i64() -> i64
// WRONG: func.func @main(%arg0: index) {
// WRONG: %0 = arith.index_cast %arg0 : index to i32
// WRONG: cf.switch %0 : i32, [
// WRONG: default: ^bb2,
// WRONG: 0: ^bb1
// WRONG: ]
// WRONG: ^bb1:
// WRONG: %1 = call @ask_i64_i64() : () -> i64
// WRONG: cf.br ^bb3
// WRONG: ^bb2:
// WRONG: cf.br ^bb3
// WRONG: ^bb3:
// WRONG: return
// WRONG: }
// WRONG: }
module {
  func.func private @ask_i64_i64() -> i64
  func.func @main(%arg0: index) {
    scf.index_switch %arg0 
    case 0 {
      %0 = func.call @ask_i64_i64() : () -> i64
      scf.yield
    }
    default {
    }
    return
  }
}
