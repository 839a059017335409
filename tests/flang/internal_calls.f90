subroutine internal_calls(out)
  integer :: out(12), i
  !$omp parallel
  !$omp do schedule(static, 2)
  do i = 1, 12
    out(i) = square(i)
  end do
  !$omp end do nowait
  !$omp masked
  call finished()
  !$omp end masked
  !$omp end parallel
contains
  integer function square(k)
    integer, value :: k
    integer :: scratch(2)
    scratch = k
    square = scratch(1) * scratch(2)
  end function
end subroutine
