// RUN: mlir-opt %s | mlir-opt | FileCheck %s

func.func private @only_printed(i32)
