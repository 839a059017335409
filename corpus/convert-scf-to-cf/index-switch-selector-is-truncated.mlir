// scopefuzz-format: 1
// scopefuzz-pipeline: convert-scf-to-cf
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: 111589
// scopefuzz-on-main: fixed
// scopefuzz-title: The selector of index_switch is cut to 32 bits
// scopefuzz-upstream-note: open; fix 189230 merged
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(convert-scf-to-cf)' %s | mlir-opt '--pass-pipeline=builtin.module(finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// For @main(4611686018427387904), the output also calls @ask_i64_i64().

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NOT: {{[0-9]+}}
module {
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
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  func.func @ask_i64_i64() -> i64 {
    %0 = llvm.mlir.constant(1 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %1 = llvm.mlir.constant(1 : i64) : i64
    return %1 : i64
  }
  llvm.func @test_main() {
    %c4611686018427387904 = arith.constant 4611686018427387904 : index
    func.call @main(%c4611686018427387904) : (index) -> ()
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%0) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
