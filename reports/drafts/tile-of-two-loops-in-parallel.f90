! RUN: timeout 60 flang -fopenmp -fopenmp-version=51 -O0 -c %s -o %t
program main
  integer :: a(4, 4), i, j
  !$omp parallel num_threads(1)
  !$omp tile sizes(2, 2)
  do i = 1, 4
    do j = 1, 4
      a(j, i) = i + j
    end do
  end do
  !$omp end parallel
  print '(i0)', sum(a)
end
