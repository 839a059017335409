! REQUIRES: flang
! XFAIL: mlir-22
! RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
! RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
! RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
! RUN: env MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program test
  integer :: i1
  !$omp taskloop
  do i1 = 1, 2
    !$omp task
    !$omp end task
  end do
end
