// scopefuzz-format: 1
// scopefuzz-pipeline: mem2reg
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: operand #N does not dominate this use in a debug op
// scopefuzz-fails-on: 21 22
// scopefuzz-passes-on: 17 19 20
// scopefuzz-upstream: 200844
// scopefuzz-on-main: fixed
// scopefuzz-title: A debug value uses an erased load, or comes before its operand
// XFAIL: mlir-21, mlir-22

// RUN: mlir-opt '--pass-pipeline=builtin.module(mem2reg)' %s | FileCheck %s

// The output is invalid: operand #0 of 'llvm.intr.dbg.value' in @main is 'llvm.bitcast' in @main,
// which does not dominate it.

// CHECK: @main
#di_file = #llvm.di_file<"fuzz.c" in "/">
#di_subprogram = #llvm.di_subprogram<scope = #di_file, name = "f", file = #di_file, subprogramFlags = Optimized>
#di_local_variable = #llvm.di_local_variable<scope = #di_subprogram, name = "v">
module {
  llvm.func @main() {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x f64 : (i64) -> !llvm.ptr
    llvm.intr.dbg.declare #di_local_variable = %1 : !llvm.ptr
    %c8_i32 = arith.constant 8 : i32
    %c0_i8 = arith.constant 0 : i8
    "llvm.intr.memset"(%1, %c0_i8, %c8_i32) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
    llvm.return
  }
}
