subroutine derived_type()
  type point
    real :: x, y
    integer, allocatable :: tags(:)
  end type
  type(point) :: p
  p%x = 1
  !$omp parallel firstprivate(p)
  p%y = p%x
  call consume(p%y)
  !$omp end parallel
end subroutine
