! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program reduce_operator
  implicit none
  !$omp declare reduction(.and. : integer : omp_out = iand(omp_out, omp_in)) initializer(omp_priv = -1)
  integer :: n
  n = 7
  !$omp parallel num_threads(3) reduction(.and. : n)
  n = iand(n, 13)
  !$omp end parallel
  print '(i0)', n
end program
