// scopefuzz-format: 1
// scopefuzz-pipeline: duplicate-function-elimination
// scopefuzz-kind: crash
// scopefuzz-oracle: crash
// scopefuzz-symptom: crash in mlir::Block::getParentOp, called from mlir::SymbolTable::replaceAllSymbolUses
// scopefuzz-fails-on: 20 21 22
// scopefuzz-passes-on: 17 19
// scopefuzz-upstream: 209648
// scopefuzz-on-main: fixed
// scopefuzz-title: A duplicate is erased before the calls within it are renamed
// scopefuzz-upstream-note: fix 209667 merged
// XFAIL: mlir-20, mlir-21, mlir-22

// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(duplicate-function-elimination)' %s | FileCheck %s

// The failure comes and goes, so the test repeats. The compiler crashes in
// mlir::Block::getParentOp, called from mlir::SymbolTable::replaceAllSymbolUses (3 of 7 runs).

// CHECK: @f1
module {
  func.func @f1() {
    call @f0() : () -> ()
    return
  }
  func.func @f0_twin() {
    return
  }
  func.func @f0() {
    return
  }
  func.func @f1_twin() {
    call @f0() : () -> ()
    return
  }
}
