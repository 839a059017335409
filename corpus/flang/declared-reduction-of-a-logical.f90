! REQUIRES: flang
! XFAIL: mlir-22
! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program test
  logical :: v1
  !$omp declare reduction(own : logical : omp_out = omp_out .and. omp_in) initializer(omp_priv = &
  !$omp& .true.)
  !$omp parallel reduction(own: v1)
  !$omp end parallel
end
