subroutine private_scalars(n, total)
  integer :: n, total, t, u
  u = n * 2
  !$omp parallel private(t) firstprivate(u)
  t = u + 1
  !$omp atomic
  total = total + t
  !$omp end parallel
end subroutine
