! REQUIRES: flang
! XFAIL: mlir-22
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! CHECK-NOT: {{[^[:space:]]}}
! CHECK: {{^ *}}63{{ *$}}
! CHECK-NOT: {{[^[:space:]]}}
program two_commons
  implicit none
  integer :: a, b, total
  common /first/ a
  common /second/ b
  !$omp threadprivate(/first/, /second/)
  a = 1
  b = 20
  total = 0
  !$omp parallel num_threads(3) copyin(/first/, /second/) reduction(+:total)
  total = total + a + b
  !$omp end parallel
  print '(i0)', total
end program
