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

// Two translations of the same llvm.switch give their new blocks in different orders. Each block
// that two cases lead to adds to the orders that the output can come in.

module {
  llvm.func @main(%arg0: i32, %arg1: i8) {
    llvm.switch %arg1 : i8, ^bb1(%arg0 : i32) [
      0: ^bb1(%arg0 : i32),
      1: ^bb1(%arg0 : i32),
      2: ^bb2(%arg0 : i32),
      3: ^bb2(%arg0 : i32),
      4: ^bb3(%arg0 : i32),
      5: ^bb3(%arg0 : i32),
      6: ^bb4(%arg0 : i32),
      7: ^bb4(%arg0 : i32),
      8: ^bb5(%arg0 : i32),
      9: ^bb5(%arg0 : i32),
      10: ^bb6(%arg0 : i32),
      11: ^bb6(%arg0 : i32),
      12: ^bb7(%arg0 : i32),
      13: ^bb7(%arg0 : i32),
      14: ^bb8(%arg0 : i32),
      15: ^bb8(%arg0 : i32)
    ]
  ^bb1(%0: i32):
    llvm.return
  ^bb2(%1: i32):
    llvm.return
  ^bb3(%2: i32):
    llvm.return
  ^bb4(%3: i32):
    llvm.return
  ^bb5(%4: i32):
    llvm.return
  ^bb6(%5: i32):
    llvm.return
  ^bb7(%6: i32):
    llvm.return
  ^bb8(%7: i32):
    llvm.return
  }
}
