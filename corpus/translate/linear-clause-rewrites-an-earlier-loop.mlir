// scopefuzz-format: 1
// scopefuzz-pipeline: translate
// scopefuzz-kind: invalid-ir
// scopefuzz-oracle: dominance
// scopefuzz-symptom: Instruction does not dominate all uses!
// scopefuzz-fails-on: 22
// scopefuzz-other-on: 17 19 20 21
// scopefuzz-upstream: none
// scopefuzz-title: A linear clause rewrites an earlier loop of the same cycle
// scopefuzz-upstream-note: 194623 may be the fix
// scopefuzz-on-main: fixed
// scopefuzz-twin: with omp.wsloop linear
// scopefuzz-twin: with omp.simd linear
// scopefuzz-twin: a wrong value, with omp.wsloop linear
// XFAIL: mlir-22
// UNSUPPORTED: mlir-17, mlir-19, mlir-20, mlir-21
// REQUIRES: mlir-translate

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// The output is invalid: Instruction does not dominate all uses! The generic form, since the custom
// one differs between 22 and main.

// CHECK: ModuleID
"builtin.module"() ({
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (i32, i1, ptr)>, linkage = #llvm.linkage<external>, sym_name = "main", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%arg0: i32, %arg1: i1, %arg2: !llvm.ptr):
    %0 = "llvm.mlir.constant"() <{value = 0 : i64}> : () -> i64
    "omp.parallel"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0>}> ({
      "llvm.br"()[^bb1] : () -> ()
    ^bb1:  // 2 preds: ^bb0, ^bb2
      "llvm.cond_br"(%arg1)[^bb2, ^bb3] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
    ^bb2:  // pred: ^bb1
      "omp.wsloop"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0>}> ({
        "omp.loop_nest"(%arg0, %arg0, %arg0) ({
        ^bb0(%arg4: i32):
          "llvm.store"(%arg0, %arg2) <{ordering = 0 : i64}> : (i32, !llvm.ptr) -> ()
          "omp.yield"() : () -> ()
        }) : (i32, i32, i32) -> ()
      }) : () -> ()
      %1 = "llvm.mlir.constant"() <{value = 1 : i64}> : () -> i64
      "omp.wsloop"(%arg2, %arg0) <{linear_var_types = [i32], operandSegmentSizes = array<i32: 0, 0, 1, 1, 0, 0, 0>}> ({
        "omp.loop_nest"(%0, %0, %1) <{loop_inclusive}> ({
        ^bb0(%arg3: i64):
          "omp.yield"() : () -> ()
        }) : (i64, i64, i64) -> ()
      }) : (!llvm.ptr, i32) -> ()
      "llvm.br"()[^bb1] : () -> ()
    ^bb3:  // pred: ^bb1
      "omp.terminator"() : () -> ()
    }) : () -> ()
    "llvm.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
