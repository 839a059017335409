! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! CHECK-NOT: {{[^[:space:]]}}
! CHECK: {{^ *}}-50{{ *$}}
! CHECK-NOT: {{[^[:space:]]}}
program inner_index
  implicit none
  integer :: i, j, after
  j = -50
  !$omp parallel num_threads(1)
  !$omp do
  do i = 1, 6
    do j = 1, 4
    end do
  end do
  !$omp end do
  j = 7
  !$omp end parallel
  print '(i0)', j
end program
