// scopefuzz-format: 1
// scopefuzz-pipeline: canonicalize
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: ownership
// scopefuzz-symptom: a leak
// scopefuzz-fails-on: 17 19 20 21 22
// scopefuzz-upstream: none
// scopefuzz-on-main: fails
// scopefuzz-title: A dead realloc is erased, and its source is never freed
// scopefuzz-effect: leak
// scopefuzz-twin: with bufferization.clone
// XFAIL: mlir-17, mlir-19, mlir-20, mlir-21, mlir-22
// REQUIRES: mlir-runner, mlir_c_runner_utils

// RUN: mlir-opt '--pass-pipeline=builtin.module(canonicalize)' %s | mlir-opt '--pass-pipeline=builtin.module(expand-realloc,expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-scf-to-cf,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)' --verify-each=false | timeout 10 mlir-runner -e test_main --entry-point-result=void --shared-libs=%mlir_c_runner_utils | FileCheck %s --match-full-lines

// memref.realloc frees its source. It is erased together with the dealloc of its result, and
// nothing frees %alloc then.

// CHECK-NOT: {{[0-9]+}}
// CHECK: 0
// CHECK-NEXT: 0
// CHECK-NOT: {{[0-9]+}}
module {
  func.func @main(%arg0: memref<5xi32>) {
    %alloc = memref.alloc() : memref<5xi32>
    memref.copy %arg0, %alloc : memref<5xi32> to memref<5xi32>
    %0 = memref.realloc %alloc : memref<5xi32> to memref<4xi32>
    memref.dealloc %0 : memref<4xi32>
    return
  }
  llvm.func @printU64(i64)
  llvm.func @printNewline()
  llvm.mlir.global internal @heap_blocks(0 : i64) {addr_space = 0 : i32} : i64
  llvm.func @calloc(i64, i64) -> !llvm.ptr
  llvm.func @malloc(%arg0: i64) -> !llvm.ptr {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.addressof @heap_blocks : !llvm.ptr
    %2 = llvm.atomicrmw add %1, %0 monotonic : !llvm.ptr, i64
    %3 = llvm.call @calloc(%0, %arg0) : (i64, i64) -> !llvm.ptr
    llvm.return %3 : !llvm.ptr
  }
  llvm.func @free(%arg0: !llvm.ptr) {
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.icmp "ne" %arg0, %0 : !llvm.ptr
    %2 = llvm.zext %1 : i1 to i64
    %3 = llvm.mlir.addressof @heap_blocks : !llvm.ptr
    %4 = llvm.atomicrmw sub %3, %2 monotonic : !llvm.ptr, i64
    llvm.return
  }
  memref.global "private" @buffer0 : memref<5xi32> = dense<[7, 4, 7, 4, 1]>
  llvm.func @test_main() {
    %0 = memref.get_global @buffer0 : memref<5xi32>
    func.call @main(%0) : (memref<5xi32>) -> ()
    %1 = llvm.mlir.addressof @heap_blocks : !llvm.ptr
    %2 = llvm.load %1 : !llvm.ptr -> i64
    llvm.call @printU64(%2) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.call @printU64(%3) : (i64) -> ()
    llvm.call @printNewline() : () -> ()
    llvm.return
  }
}
