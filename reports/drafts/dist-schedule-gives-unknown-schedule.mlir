// RUN: mlir-translate --mlir-to-llvmir %s | grep -oE '^define|alloca |@__kmpc_[a-z0-9_]+|@__tgt_[a-z0-9_]+|@free|@malloc' | paste -s -d ' ' | FileCheck %s

// __kmpc_dist_for_static_init takes the schedule of the inner loop. It is given that of distribute,
// 92, and libomp aborts.

// CHECK-NOT: define @__kmpc_fork_teams define @__kmpc_global_thread_num @__kmpc_fork_call define alloca alloca alloca alloca alloca alloca alloca @__kmpc_global_thread_num @__kmpc_dist_for_static_init_8u @__kmpc_dist_for_static_init_8u @__kmpc_for_static_fini @__kmpc_global_thread_num @__kmpc_barrier @__kmpc_global_thread_num @__kmpc_dist_for_static_init_8u @__kmpc_for_static_fini @__kmpc_barrier @__kmpc_fork_call @__kmpc_fork_teams{{$}}
module {
  llvm.func @main() {
    %0 = llvm.mlir.constant(0 : i64) : i64
    omp.teams {
      %1 = llvm.mlir.constant(1 : i64) : i64
      omp.parallel {
        omp.distribute dist_schedule_static {
          omp.wsloop {
            omp.loop_nest (%arg0) : i64 = (%0) to (%0) step (%1) {
              omp.yield
            }
          } {omp.composite}
        } {omp.composite}
        omp.terminator
      } {omp.composite}
      omp.terminator
    }
    llvm.return
  }
}
