! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t
program main
  integer :: i, x, total
  total = 0
  !$omp parallel num_threads(1) private(x)
  do i = 1, 3000000
    !$omp single
    x = 1
    !$omp end single copyprivate(x)
    total = total + x
  end do
  !$omp end parallel
  print '(i0)', total
end
