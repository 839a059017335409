! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t
program main
  integer :: i, j, k
  k = 0
  do j = 1, 3000000
    !$omp simd linear(k)
    do i = 1, 1
      k = k + 1
    end do
  end do
  print '(i0)', k
end
