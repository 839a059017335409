! REQUIRES: flang
! XFAIL: mlir-22
! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program test
  integer, volatile :: a1 = 1
  character(3) :: v1
  !$omp parallel
    !$omp workshare
      v1 = achar((iand(a1, 1)) / 32 + 48) // achar(mod(iand(a1, 1), 32) + 48)
    !$omp end workshare
  !$omp end parallel
end
