! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env FORT_FMT_RECL=9999 OMP_NUM_THREADS=1 timeout 10 %t | FileCheck %s --allow-empty
! CHECK-NOT: {{[^[:space:]]}}
! CHECK: {{^ *}}0{{ *$}}
! CHECK-NOT: {{[^[:space:]]}}
program main
  integer :: i, x, bad
  bad = 0
  !$omp parallel private(x) num_threads(4) reduction(+:bad)
  !$omp do
  do i = 1, 200000
    !$omp task depend(out: x) shared(x)
    x = 2
    !$omp end task
    !$omp task depend(inout: x) shared(x)
    x = 1
    !$omp end task
    !$omp taskwait
    if (x /= 1) bad = bad + 1
  end do
  !$omp end do
  !$omp end parallel
  print '(i0)', bad
end
