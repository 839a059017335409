! REQUIRES: flang
! XFAIL: mlir-22
! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program reduce_component
  implicit none
  type :: box
    integer :: n
  end type
  !$omp declare reduction(both : box : omp_out%n = omp_out%n + omp_in%n) initializer(omp_priv = box(0))
  type(box) :: b
  b%n = 1
  !$omp parallel num_threads(3) reduction(both : b)
  b%n = b%n + 2
  !$omp end parallel
  print '(i0)', b%n
end program
