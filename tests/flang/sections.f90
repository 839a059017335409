subroutine two_sections(a, b)
  integer :: a, b, t
  !$omp parallel sections private(t)
  !$omp section
  t = 3
  a = t
  !$omp section
  t = 4
  b = t
  !$omp end parallel sections
end subroutine
