module {
  llvm.func @main(%arg0: i8) {
    llvm.switch %arg0 : i8, ^bb1 [
      0: ^bb1,
      1: ^bb1,
      2: ^bb2,
      2: ^bb2
    ]
  ^bb1:  // 3 preds: ^bb0, ^bb0, ^bb0
    llvm.return
  ^bb2:  // 2 preds: ^bb0, ^bb0
    llvm.return
  }
}
