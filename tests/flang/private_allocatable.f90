subroutine private_allocatable(n)
  integer :: n
  real, allocatable :: work(:), seed(:)
  allocate(work(n), seed(n))
  seed = 1
  !$omp parallel private(work) firstprivate(seed)
  work = seed * 2
  call consume(work)
  !$omp end parallel
end subroutine
