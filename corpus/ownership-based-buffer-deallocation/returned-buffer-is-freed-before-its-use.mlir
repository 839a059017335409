// scopefuzz-format: 1
// scopefuzz-pipeline: ownership-based-buffer-deallocation{private-function-dynamic-ownership}
// scopefuzz-kind: wrong-code
// scopefuzz-oracle: ownership
// scopefuzz-symptom: access to memory that was freed
// scopefuzz-fails-on: 19 20 21 22
// scopefuzz-other-on: 17
// scopefuzz-upstream: none
// scopefuzz-on-main: fixed
// scopefuzz-title: A buffer that a private function returns is freed before its use in a later block
// scopefuzz-upstream-note: 184118 may be the fix
// scopefuzz-twin: with branch
// scopefuzz-twin: crash in mlir::bufferization::DeallocationState::getMemrefsToRetain, called from mlir::bufferization::deallocateBuffersOwnershipBased, with branch
// XFAIL: mlir-19, mlir-20, mlir-21, mlir-22
// UNSUPPORTED: mlir-17

// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(ownership-based-buffer-deallocation{private-function-dynamic-ownership})' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(ownership-based-buffer-deallocation{private-function-dynamic-ownership})' %s | FileCheck %s
// RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 mlir-opt '--pass-pipeline=builtin.module(ownership-based-buffer-deallocation{private-function-dynamic-ownership})' %s | FileCheck %s

// The buffer is live into ^bb1, so a deallocation before the branch must retain it.

// CHECK-LABEL: func.func @main
// CHECK-NOT: bufferization.dealloc {{.*}} if ({{[^)]*}}){{$}}
// CHECK: cf.br
module {
  func.func private @make() -> memref<4xi32> {
    %alloc = memref.alloc() : memref<4xi32>
    return %alloc : memref<4xi32>
  }
  func.func @main(%arg0: i32) {
    %c0 = arith.constant 0 : index
    %0 = call @make() : () -> memref<4xi32>
    cf.br ^bb1
  ^bb1:
    %cast = memref.cast %0 : memref<4xi32> to memref<?xi32>
    memref.store %arg0, %cast[%c0] : memref<?xi32>
    return
  }
}
