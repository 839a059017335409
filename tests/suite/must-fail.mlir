// RUN: not mlir-opt %s -canonicalize 2>&1 | FileCheck %s

func.func @unfinished(
