subroutine vectorized(a, s)
  integer :: a(16), s, i, t
  !$omp simd private(t) reduction(max:s)
  do i = 1, 16
    t = a(i) * 2
    s = max(s, t)
  end do
end subroutine
