! REQUIRES: flang
! XFAIL: mlir-22
! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program reduce_array
  implicit none
  !$omp declare reduction(plus : integer : omp_out = omp_out + omp_in) initializer(omp_priv = 0)
  integer :: n(2)
  n = [1, 2]
  !$omp parallel num_threads(3) reduction(plus : n)
  n = n + 2
  !$omp end parallel
  print '(i0,1x,i0)', n
end program
