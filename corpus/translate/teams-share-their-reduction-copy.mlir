// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 21 22
// scopefuzz-other-on: 17 19 20
// scopefuzz-upstream: none
// scopefuzz-title: Teams share the private copy of a reduction
// scopefuzz-on-main: fails
// scopefuzz-twin: a race, with omp.teams reduction
// XFAIL: mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// Where a reduction variable of omp.teams is used outside omp.distribute, its private copy is
// allocated and initialized once, in @main. All teams update that one copy with no lock, so updates
// get lost.

// CHECK-LABEL: define void @main(
// CHECK-NOT: = alloca i32
// CHECK: call {{.*}}@__kmpc_fork_teams(
module attributes {llvm.data_layout = "e-i64:64"} {
  omp.declare_reduction @sum : i32 init {
  ^bb0(%original: i32):
    %zero = llvm.mlir.constant(0 : i32) : i32
    omp.yield(%zero : i32)
  } combiner {
  ^bb0(%left: i32, %right: i32):
    %both = llvm.add %left, %right : i32
    omp.yield(%both : i32)
  }
  llvm.func @main(%total: !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %end = llvm.mlir.constant(40 : i32) : i32
    omp.teams reduction(@sum %total -> %mine : !llvm.ptr) {
      omp.distribute {
        omp.loop_nest (%i) : i32 = (%one) to (%end) step (%one) {
          %old = llvm.load %mine : !llvm.ptr -> i32
          %new = llvm.add %old, %i : i32
          llvm.store %new, %mine : i32, !llvm.ptr
          omp.yield
        }
      }
      %part = llvm.load %mine : !llvm.ptr -> i32
      llvm.store %part, %mine : i32, !llvm.ptr
      omp.terminator
    }
    llvm.return
  }
}
