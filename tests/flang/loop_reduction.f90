real function loop_reduction(a, n) result(s)
  integer :: n, i
  real :: a(n)
  s = 0
  !$omp parallel do reduction(+:s) schedule(dynamic, 4)
  do i = 1, n
    s = s + a(i)
  end do
end function
