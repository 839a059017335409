! REQUIRES: flang
! XFAIL: mlir-22
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env OMP_NUM_THREADS=4 OMP_NUM_TEAMS=2 OMP_TEAMS_THREAD_LIMIT=4 KMP_TEAMS_THREAD_LIMIT=32 timeout 10 %t > %t.out && test ! -s %t.out
program test
  integer :: v1, i1
  v1 = 7
  !$omp teams reduction(+: v1)
    !$omp distribute
    do i1 = 7, 8
    end do
  !$omp end teams
end
