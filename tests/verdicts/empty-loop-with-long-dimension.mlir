func.func @main(%from: index) {
  %one = arith.constant 1 : index
  scf.parallel (%i, %j) = (%from, %from) to (%one, %from) step (%one, %one) {
    scf.reduce
  }
  return
}
