// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: memory that must be present is not on the device
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 20 21
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: The empty gap after a struct's last mapped member must be present
// scopefuzz-twin: with omp.target map
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | sed -n '/^@.offload_maptypes/p' | FileCheck %s

// A struct that is mapped beside its members is cut into the parts around them. The part after the
// last member has no bytes and lies past the struct, but it is the fourth of the six entries, with
// the present modifier. libomptarget does not find it, and aborts with "does not exist for host
// address ... (0 bytes)".

// CHECK: @.offload_maptypes
// CHECK-NOT: [6 x i64]
!s = !llvm.struct<(i32, array<2 x i32>, struct<(i32, i32)>, i32)>
module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @main(%s: !llvm.ptr) {
    %b = llvm.getelementptr %s[0, 3] : (!llvm.ptr) -> !llvm.ptr, !s
    %a = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !s
    %0 = omp.map.info var_ptr(%s : !llvm.ptr, !s) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target_data map_entries(%0 : !llvm.ptr) {
      %1 = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(present, tofrom) capture(ByRef) -> !llvm.ptr
      %3 = omp.map.info var_ptr(%a : !llvm.ptr, !llvm.array<2 x i32>) map_clauses(present, tofrom) capture(ByRef) -> !llvm.ptr
      %2 = omp.map.info var_ptr(%s : !llvm.ptr, !s) map_clauses(present, tofrom) capture(ByRef) members(%3, %1 : [1], [3] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr
      omp.target_data map_entries(%2, %3, %1 : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
