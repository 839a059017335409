! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
subroutine fill(a)
  integer :: a(4, 4), i, j
  !$omp parallel num_threads(1)
  !$omp tile sizes(2, 2)
  do i = 1, 4
    do j = 1, 4
      a(j, i) = i + j
    end do
  end do
  !$omp end parallel
end
subroutine drive_fill()
interface
subroutine fill(a)
integer(4) :: a(*)
end subroutine
end interface
integer :: round_, i_
integer(4), allocatable :: arg0(:)
integer, parameter :: numbers_(3) = [7, 2, 1]
do round_ = 1, 3
allocate(arg0(4096))
arg0 = reshape([(mod((i_ + 0) * 5, 7) + 1, &
  i_ = 1, size(arg0))], shape(arg0))
print *, 'fill'
call fill(arg0)
print *, arg0(:144)
if (allocated(arg0)) deallocate(arg0)
end do
end subroutine
program driver_
call drive_fill()
end program
