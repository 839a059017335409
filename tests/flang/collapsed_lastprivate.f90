subroutine collapsed_lastprivate(grid, last)
  integer :: grid(6, 5), last, i, j
  !$omp parallel do collapse(2) lastprivate(last)
  do j = 1, 5
    do i = 1, 6
      last = i * j
      grid(i, j) = last
    end do
  end do
end subroutine
