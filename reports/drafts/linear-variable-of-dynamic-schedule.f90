! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! CHECK-NOT: {{[^[:space:]]}}
! CHECK: {{^ *}}10{{ *}}12{{ *}}14{{ *}}16{{ *}}18{{ *}}20{{ *}}22{{ *}}24{{ *}}26{{ *$}}
! CHECK-NOT: {{[^[:space:]]}}
program linear_dynamic
  implicit none
  integer :: i, j, a(8)
  j = 10
  !$omp parallel num_threads(4)
  !$omp do linear(j:2) schedule(dynamic)
  do i = 1, 8
    a(i) = j
    j = j + 2
  end do
  !$omp end parallel
  print '(9(i0,1x))', a, j
end program
