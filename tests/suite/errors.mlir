// RUN: mlir-opt %s -split-input-file -verify-diagnostics -sccp

func.func @wrong_result(%a: i32) -> i64 {
  // expected-error @+1 {{doesn't match}}
  return %a : i32
}
// -----
func.func @no_such_function() {
  // expected-error @below {{does not reference a valid function}}
  call @nowhere() : () -> ()
  return
}
// -----
func.func @known_on_both_paths(%c: i1) -> i32 {
  %k = arith.constant 8 : i32
  cf.cond_br %c, ^join(%k : i32), ^join(%k : i32)
^join(%r: i32):
  %s = arith.addi %r, %r : i32
  return %s : i32
}
// -----
func.func @in_a_dialect_of_no_release(%a: i32) {
  nodialect.use %a : i32
  return
}
