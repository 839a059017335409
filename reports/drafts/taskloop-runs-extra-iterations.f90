! RUN: flang -fopenmp -fopenmp-version=51 -O0 %s -o %t && env OMP_NUM_THREADS=1 OMP_NUM_TEAMS=2 OMP_TEAMS_THREAD_LIMIT=1 KMP_TEAMS_THREAD_LIMIT=32 timeout 10 %t > %t.out && env LC_ALL=C sort %t.out | FileCheck %s --match-full-lines
! CHECK-NOT: {{.+}}
! CHECK: observe_i64_f64_i32
! CHECK-NEXT: observe_i64_f64_i32
! CHECK-NEXT: observe_i64_f64_i32
! CHECK-NOT: {{.+}}
program test
  integer(8) :: i1
  !$omp taskloop
  do i1 = 7_8, 5_8, -1_8
    print '(*(g0, :, 1x))', 'observe_i64_f64_i32'
  end do
end
