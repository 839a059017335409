subroutine dependent_tasks(x, y)
  integer :: x, y, k
  k = 5
  !$omp parallel
  !$omp single
  !$omp task depend(out: x) firstprivate(k)
  x = k
  !$omp end task
  !$omp task depend(in: x)
  y = x + 1
  !$omp end task
  !$omp end single
  !$omp end parallel
end subroutine
