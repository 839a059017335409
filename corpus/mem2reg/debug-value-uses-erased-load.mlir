// scopefuzz-format: 1
// scopefuzz-pipeline: mem2reg
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::LLVM::isCompatibleOuterType, called from mlir::LLVM::DbgValueOp::verifyInvariantsImpl
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-passes-on: 17
// scopefuzz-upstream: 197158
// scopefuzz-on-main: fixed
// scopefuzz-title: A debug value uses an erased load, or comes before its operand
// scopefuzz-upstream-note: fix 198552 merged
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22

// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// The failure may come and go, so the test repeats. The compiler crashes in
// mlir::LLVM::isCompatibleOuterType, called from mlir::LLVM::DbgValueOp::verifyInvariantsImpl.

// CHECK: @main
"builtin.module"() ({
  "llvm.func"() <{function_type = !llvm.func<void ()>, sym_name = "main"}> ({
    %0 = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
    %1 = "llvm.alloca"(%0) <{elem_type = f64}> : (i32) -> !llvm.ptr
    "llvm.intr.dbg.declare"(%1) <{varInfo = #llvm.di_local_variable<scope = #llvm.di_subprogram<scope = #llvm.di_file<"fuzz.c" in "/">, name = "f", file = <"fuzz.c" in "/">, subprogramFlags = Optimized>, name = "v">}> : (!llvm.ptr) -> ()
    %2 = "llvm.load"(%1) : (!llvm.ptr) -> f64
    "llvm.store"(%2, %1) : (f64, !llvm.ptr) -> ()
    "llvm.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
