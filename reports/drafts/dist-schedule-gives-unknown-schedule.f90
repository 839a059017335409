! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 OMP_TEAMS_THREAD_LIMIT=1 OMP_NUM_TEAMS=2 KMP_TEAMS_THREAD_LIMIT=32 timeout 10 %t
program dist
  implicit none
  integer :: i, a(8)
  a = 0
  !$omp teams distribute parallel do num_teams(2) dist_schedule(static)
  do i = 1, 8
    a(i) = a(i) + i
  end do
  print '(8(i0,1x))', a
end program
