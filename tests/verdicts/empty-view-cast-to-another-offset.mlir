func.func @f(%m: memref<?xi32, strided<[1], offset: ?>>) -> index {
  %v = memref.cast %m : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32, strided<[1], offset: 9>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %v : memref<?xi32, strided<[1], offset: 9>> -> memref<i32>, index, index, index
  return %offset : index
}
