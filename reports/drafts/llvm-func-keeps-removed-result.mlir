// RUN: mlir-opt '--pass-pipeline=builtin.module(remove-dead-values)' %s | FileCheck %s

// This must give valid IR. The failure: 'llvm.return' op expected 1 operand

// CHECK: {{[mM]odule}}
module {
  llvm.func internal @f0(%arg0: i16) -> i16 attributes {sym_visibility = "private"} {
    llvm.return %arg0 : i16
  }
}
