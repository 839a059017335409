recursive integer function fib(n) result(r)
  integer, value :: n
  integer :: a, b
  r = iand(n, 7)
  if (r < 2) return
  !$omp task shared(a)
  a = fib(r - 1)
  !$omp end task
  b = fib(r - 2)
  !$omp taskwait
  r = a + b
end function
