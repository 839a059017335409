! REQUIRES: flang
! XFAIL: mlir-22
! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program reduce_max
  implicit none
  !$omp declare reduction(max : logical : omp_out = omp_out .or. omp_in) initializer(omp_priv = .false.)
  logical :: seen
  seen = .false.
  !$omp parallel num_threads(3) reduction(max : seen)
  seen = .true.
  !$omp end parallel
  print '(l1)', seen
end program
