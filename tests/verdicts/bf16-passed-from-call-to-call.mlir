func.func private @use(f32, bf16)
func.func private @convert(%x: i32) -> bf16 {
  %r = arith.uitofp %x : i32 to bf16
  return %r : bf16
}
func.func @main(%x: i32) {
  %zero = arith.constant 0.0 : f32
  %r = call @convert(%x) : (i32) -> bf16
  call @use(%zero, %r) : (f32, bf16) -> ()
  return
}
