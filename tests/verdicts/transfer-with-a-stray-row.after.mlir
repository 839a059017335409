func.func @f(%m: memref<4x4xi32>, %i: index, %v: vector<1xi32>) {
  vector.transfer_write %v, %m[%i, %i] {in_bounds = [true]} : vector<1xi32>, memref<4x4xi32>
  return
}
