// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: hazard
// scopefuzz-oracle: determinism
// scopefuzz-symptom: the output differs between runs
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The order of the blocks made for a switch varies
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-translate --mlir-to-llvmir %s > %t.1
// RUN: mlir-translate --mlir-to-llvmir %s > %t.2
// RUN: diff %t.1 %t.2

// The failure comes and goes, so the test repeats. The output must be the same on every run.

module {
  llvm.func @main(%arg0: i32, %arg1: i8) {
    llvm.switch %arg1 : i8, ^bb1(%arg0 : i32) [
      1: ^bb2(%arg1 : i8),
      3: ^bb2(%arg1 : i8),
      2: ^bb2(%arg1 : i8),
      4: ^bb1(%arg0 : i32)
    ]
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb0
    llvm.return
  ^bb2(%1: i8):  // 3 preds: ^bb0, ^bb0, ^bb0
    llvm.return
  }
}
