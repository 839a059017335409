memref.global @g : memref<index> = dense<1>
func.func @f(%x: index) {
  %g = memref.get_global @g : memref<index>
  scf.forall (%i) in (1) {
    %token = async.execute {
      async.yield
    }
    async.await %token : !async.token
    memref.store %x, %g[] : memref<index>
  }
  return
}
