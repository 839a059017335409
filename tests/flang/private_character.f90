subroutine private_character(name)
  character(*) :: name
  character(len(name)) :: copy
  copy = name
  !$omp parallel firstprivate(copy)
  copy(1:1) = 'x'
  call show(copy)
  !$omp end parallel
end subroutine
