// scopefuzz-format: 1
// scopefuzz-pipeline: flang
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: poison from llvm.fptosi
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: 207126
// scopefuzz-title: copyin copies only the first of two common blocks
// scopefuzz-twin: deadlocks, with fortran.common, fortran.copyin

// Each thread must get the primary thread's values of both common blocks. The second is not copied.

module {
  llvm.mlir.global internal @own0() {addr_space = 0 : i32, fortran.common} : i32
  llvm.mlir.global internal @own1() {addr_space = 0 : i32, fortran.double} : i32
  llvm.func @main() {
    %0 = llvm.mlir.constant(2 : i32) : i32
    %1 = llvm.mlir.addressof @own1 : !llvm.ptr
    %2 = omp.threadprivate %1 : !llvm.ptr -> !llvm.ptr
    llvm.store %0, %2 : i32, !llvm.ptr
    omp.parallel {
      %3 = llvm.mlir.addressof @own1 : !llvm.ptr
      %4 = omp.threadprivate %3 : !llvm.ptr -> !llvm.ptr
      %5 = llvm.load %4 : !llvm.ptr -> i32
      %6 = llvm.icmp "ne" %0, %5 : i32
      omp.task if(%6) {
        omp.terminator
      }
      omp.terminator
    } {fortran.copyin = [@own0, @own1]}
    llvm.return
  }
}
