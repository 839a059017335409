// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: a wrong value
// scopefuzz-fails-on: 20 21 22
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-title: Threads share the dependences of a task
// scopefuzz-on-main: fails
// scopefuzz-twin: a race, with omp.task depend
// scopefuzz-twin: access to the private memory of another thread, with device code, omp.task depend
// XFAIL: mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17, mlir-19
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The arrays that describe the tasks' dependences are allocated in @main, outside the parallel
// region. Every thread writes its own addresses into them, so a task can be queued with another
// thread's dependence and run out of order: @observe then gets 2.

// CHECK-LABEL: define void @main(
// CHECK-NOT: alloca {{.*}}kmp_dep_info
// CHECK: {{^[}]$}}
module attributes {llvm.data_layout = "e-i64:64"} {
  llvm.func @observe(i64)
  llvm.func @main() {
    %one = llvm.mlir.constant(1 : i64) : i64
    %two = llvm.mlir.constant(2 : i64) : i64
    %end = llvm.mlir.constant(200 : i64) : i64
    omp.parallel {
      %x = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
      omp.wsloop {
        omp.loop_nest (%i) : i64 = (%one) to (%end) step (%one) {
          omp.task depend(taskdependout -> %x : !llvm.ptr) {
            llvm.store %two, %x : i64, !llvm.ptr
            omp.terminator
          }
          omp.task depend(taskdependinout -> %x : !llvm.ptr) {
            llvm.store %one, %x : i64, !llvm.ptr
            omp.terminator
          }
          omp.taskwait
          %v = llvm.load %x : !llvm.ptr -> i64
          llvm.call @observe(%v) : (i64) -> ()
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.return
  }
}
