! REQUIRES: flang
! XFAIL: mlir-22
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! CHECK-NOT: {{[^[:space:]]}}
! CHECK: {{^ *}}20{{ *$}}
! CHECK-NOT: {{[^[:space:]]}}
program lower_bound
  implicit none
  integer :: a(0:3), seen
  a = [10, 20, 30, 40]
  !$omp parallel num_threads(1) firstprivate(a)
  !$omp parallel num_threads(1)
  !$omp single firstprivate(a)
  seen = a(1)
  !$omp end single
  !$omp end parallel
  !$omp end parallel
  print '(i0)', seen
end program
