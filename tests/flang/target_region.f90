subroutine target_region(a)
  integer :: a(4), t
  !$omp target map(tofrom: a) map(alloc: t)
  t = a(1)
  a(2) = t + 1
  !$omp end target
end subroutine
