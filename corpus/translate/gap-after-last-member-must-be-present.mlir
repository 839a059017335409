// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: execution
// scopefuzz-symptom: memory that must be present is not on the device
// scopefuzz-fails-on: 22
// scopefuzz-passes-on: 20 21
// scopefuzz-other-on: 17 19
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: The empty gap after a struct's last mapped member must be present
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// A struct that is mapped beside one of its members is cut into the parts around that member. The
// part after the last member has no bytes and lies past the struct, but it gets an entry with the
// present modifier too. libomptarget does not find it, and aborts.

// CHECK: ModuleID
// CHECK-NOT: [4 x i64] [i64 0, i64 281474976714755, i64 281474976714755, i64 281474976714755]
!pair = !llvm.struct<(i32, i32)>
module attributes {omp.target_triples = ["amdgcn-amd-amdhsa"]} {
  llvm.func @main(%s: !llvm.ptr) {
    %b = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
    %0 = omp.map.info var_ptr(%s : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target_data map_entries(%0 : !llvm.ptr) {
      %1 = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(present, tofrom) capture(ByRef) -> !llvm.ptr
      %2 = omp.map.info var_ptr(%s : !llvm.ptr, !pair) map_clauses(present, tofrom) capture(ByRef) members(%1 : [1] : !llvm.ptr) -> !llvm.ptr
      omp.target_data map_entries(%2, %1 : !llvm.ptr, !llvm.ptr) {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }
}
