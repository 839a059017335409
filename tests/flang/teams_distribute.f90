subroutine teams_distribute(a)
  integer :: a(32), i
  !$omp teams distribute parallel do num_teams(2)
  do i = 1, 32
    a(i) = i
  end do
end subroutine
