subroutine nested_parallel(best)
  integer :: best, t
  !$omp parallel private(t) num_threads(2)
  t = 1
  !$omp parallel firstprivate(t) if(best > 0)
  t = t + 1
  !$omp critical
  call note(t)
  !$omp end critical
  !$omp end parallel
  !$omp barrier
  !$omp end parallel
end subroutine
