! REQUIRES: flang
! XFAIL: mlir-22
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! CHECK-NOT: {{[^[:space:]]}}
! CHECK: {{^ *}}100{{ *}}36{{ *$}}
! CHECK-NOT: {{[^[:space:]]}}
program simd_index
  implicit none
  integer :: i, a(8)
  i = 100
  !$omp simd private(i)
  do i = 1, 8
    a(i) = i
  end do
  print '(i0,1x,i0)', i, sum(a)
end program
