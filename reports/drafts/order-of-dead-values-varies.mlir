// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.1
// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s > %t.2
// RUN: diff %t.1 %t.2

// The loop passes its carried vector on unchanged. Some runs keep the constant that it starts from,
// and others erase it.

module {
  func.func private @observe_i32_i32(i32)
  func.func @f1() {
    %c0_i32 = arith.constant 0 : i32
    %c0_i64 = arith.constant 0 : i64
    %0 = arith.andi %c0_i64, %c0_i64 : i64
    %c1_i64 = arith.constant 1 : i64
    %cst = arith.constant dense<-2147483647> : vector<2xi32>
    %1 = scf.for %arg0 = %c0_i64 to %0 step %c1_i64 iter_args(%arg1 = %cst) -> (vector<2xi32>)  : i64 {
      func.call @observe_i32_i32(%c0_i32) : (i32) -> ()
      scf.yield %arg1 : vector<2xi32>
    }
    %2 = vector.extract %1[1] : i32 from vector<2xi32>
    call @observe_i32_i32(%2) : (i32) -> ()
    return
  }
}
