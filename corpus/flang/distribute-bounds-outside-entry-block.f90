! REQUIRES: flang
! XFAIL: mlir-22
! RUN: flang -fopenmp -O0 %s -o %t && timeout 60 %t | FileCheck %s --match-full-lines
! The bounds of distribute must not take fresh stack on each turn of the loop around it.
! CHECK: 2000000
program test
  integer :: i, j, n
  n = 0
  !$omp teams num_teams(1)
  do j = 1, 2000000
    !$omp distribute
    do i = 1, 1
      n = n + 1
    end do
  end do
  !$omp end teams
  print '(I0)', n
end
