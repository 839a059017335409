subroutine array_reduction(counts, n)
  integer :: counts(8), n, i
  !$omp parallel do reduction(+:counts)
  do i = 1, n
    counts(mod(i, 8) + 1) = counts(mod(i, 8) + 1) + 1
  end do
end subroutine
